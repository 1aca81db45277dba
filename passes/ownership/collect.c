/* Drops from a state all that can no longer matter, so that paths which differ only in that become one.

   A term is in reach if a live value leads to it, by cells and definitions. Of those, it is needed if it says something
   that could not be worked out again. */
#include "ownership/walk.h"

#include <string.h>

typedef struct Collector {
  State *old, *new;
  bool is_reached[TERM_LIMIT], is_needed[TERM_LIMIT];
  Id images[TERM_LIMIT];
  bool has_changed;
} Collector;

static void mark(Collector *collector, bool *marks, Id id)
{
  collector->has_changed |= !marks[id];
  marks[id] = true;
}

/* A sum does not keep its operand, or a loop's counter would keep all of its past. */
static bool keeps_operands(const Term *term)
{
  return is_defined(term) && term->op != OP_ADD;
}

static void find_reached(Collector *collector)
{
  const State *state = collector->old;
  bool *is_reached = collector->is_reached;
  for_each_term (id, state)
    is_reached[id] |= is_symbol(&state->terms[id]) || is_literal(&state->terms[id]);
  do {
    collector->has_changed = false;
    for_each_term (id, state) {
      const Term *term = &state->terms[id];
      if (is_defined(term) && is_reached[term->left] && is_reached[term->right])
        mark(collector, is_reached, id);
      else if (is_reached[id] && keeps_operands(term))
        mark(collector, is_reached, term->left), mark(collector, is_reached, term->right);
    }
    for_each_cell (cell, state)
      if (is_reached[cell->base])
        mark(collector, is_reached, cell->value), mark(collector, is_reached, cell->initial);
  } while (collector->has_changed);
}

static bool says_something(const State *state, Id id)
{
  const Term *term = &state->terms[id];
  const Object *object = &term->object;
  if (is_followed(term) && (object->count || object->is_dead || object->was_sunk ||
                            ((object->is_doubted || object->spare) && is_symbol(term))))
    return true;
  if (term->is_input && (term->is_exposed || (is_followed(term) && (object->is_kept || object->keeper))))
    return true;
  if (term->is_forgotten || term->is_escaped)
    return !is_literal(term);
  return !is_literal(term) && !is_symbol(term) && is_informative(state, id);
}

/* A value that was read again, and has not been tested, leaves its cell as it was before. */
static bool undo_reloads(const Collector *collector)
{
  State *state = collector->old;
  bool has_undone = false;
  for_each_cell (cell, state) {
    const Term *value = &state->terms[cell->value];
    if (value->op == TERM_RELOADED && !cell->is_written && !collector->is_needed[cell->value]) {
      cell->value = value->left;
      has_undone = cell->is_stale = true;
    }
  }
  return has_undone;
}

static bool is_cell_needed(const Collector *collector, const Cell *cell)
{
  const State *state = collector->old;
  const Term *value = &state->terms[cell->value];
  if (!collector->is_reached[cell->base])
    return false;
  return collector->is_needed[cell->value] || is_single(value->range) ||
         (cell->is_written && (cell->type == TY_PTR || is_defined(value) || state->terms[cell->base].is_input));
}

static bool has_operands(const Collector *collector, const Term *term)
{
  return is_defined(term) && collector->is_reached[term->left] && collector->is_reached[term->right];
}

static void find_needed(Collector *collector)
{
  const State *state = collector->old;
  bool *is_needed = collector->is_needed;
  for_each_term (id, state)
    is_needed[id] |= collector->is_reached[id] && says_something(state, id);
  do {
    collector->has_changed = false;
    for_each_term (id, state) {
      const Term *term = &state->terms[id];
      if (is_needed[id] && has_operands(collector, term))
        mark(collector, is_needed, term->left), mark(collector, is_needed, term->right);
      if (is_needed[id] && collector->is_reached[term->object.keeper])
        mark(collector, is_needed, term->object.keeper);
    }
    for_each_cell (cell, state)
      if (is_cell_needed(collector, cell)) {
        mark(collector, is_needed, cell->base);
        mark(collector, is_needed, cell->value);
        mark(collector, is_needed, cell->initial);
      }
  } while (collector->has_changed);
}

static Id copy_term(Collector *collector, Id id);

/* A term that has been narrowed to one number is that number. */
static Id copy_value(Collector *collector, Id id)
{
  Range range = range_of(collector->old, id);
  return id && is_single(range) ? constant_term(collector->new, range.low) : copy_term(collector, id);
}

/* What kept a keeper alive keeps its objects alive. */
static void find_keeper(const Collector *collector, Object *object)
{
  const State *old = collector->old;
  for (unsigned steps = 0; object->keeper && !collector->is_needed[object->keeper]; steps++) {
    const Object *lost = &old->terms[object->keeper].object;
    bool is_passed_on = lost->keeper && !lost->is_kept && lost->count <= 0 && !lost->spare && steps < old->term_count;
    object->keeper = is_passed_on ? lost->keeper : NO_TERM;
    object->is_kept |= !is_passed_on;
  }
  if (object->keeper && !is_followed(&old->terms[object->keeper])) {
    object->keeper = NO_TERM;
    object->is_kept = true;
  }
}

static Id copy_term(Collector *collector, Id id)
{
  if (!id || collector->images[id])
    return collector->images[id];
  Term term = collector->old->terms[id];
  if (is_literal(&term))
    return constant_term(collector->new, term.range.low);
  if (!has_operands(collector, &term) && is_defined(&term)) {
    term.op = TERM_FREE;
    term.left = term.right = NO_TERM;
  } else if (is_defined(&term) && term.op != OP_ADD && !is_informative(collector->old, id)) {
    term.range = range_of_type(term.type);
  }
  Id image = collector->images[id] = add_term(collector->new, term);
  find_keeper(collector, &term.object);
  term.left = copy_value(collector, term.left);
  term.right = copy_value(collector, term.right);
  term.object.keeper = copy_term(collector, term.object.keeper);
  collector->new->terms[image] = term;
  return image;
}

static void copy_needed(Collector *collector)
{
  const State *old = collector->old;
  State *new = collector->new;
  for (new->root_count = 0; new->root_count < old->root_count; new->root_count++)
    new->roots[new->root_count] = copy_value(collector, old->roots[new->root_count]);
  for (const Cell *cell = old->cells; cell < old->cells + old->cell_count; cell++) {
    if (!is_cell_needed(collector, cell) || is_single(old->terms[cell->base].range))
      continue;
    Cell copy = *cell;
    copy.base = copy_term(collector, cell->base);
    copy.value = copy_value(collector, cell->value);
    copy.initial = copy_value(collector, cell->initial);
    add_cell(new, copy);
  }
  for_each_term (id, old)
    if (collector->is_needed[id] && says_something(old, id))
      copy_term(collector, id);
}

/* The cells of an address that is out of reach hold their objects for good. */
static void drop_unreached(Walk *walk, const Collector *collector)
{
  State *state = collector->old;
  for_each_cell (cell, state)
    if (!collector->is_reached[cell->base] && holds_reference(state, cell) && is_followed(&state->terms[cell->value]))
      state->terms[cell->value].object.is_kept = true;
  for_each_term (id, state)
    if (!collector->is_reached[id])
      settle(walk, id);
}

State *collect_state(Walk *walk)
{
  Collector collector;
  State *old = collector.old = walk->state, *new = collector.new = new_state();
  memset(collector.is_reached, 0, old->term_count * sizeof(bool));
  memset(collector.is_needed, 0, old->term_count * sizeof(bool));
  memset(collector.images, 0, old->term_count * sizeof(Id));
  collector.is_reached[NO_TERM] = collector.is_needed[NO_TERM] = true;
  for (unsigned i = 0; i < old->root_count; i++)
    if (!is_single(range_of(old, old->roots[i])))
      collector.is_reached[old->roots[i]] = collector.is_needed[old->roots[i]] = true;
  find_reached(&collector);
  drop_unreached(walk, &collector);
  find_needed(&collector);
  if (undo_reloads(&collector))
    find_needed(&collector);
  copy_needed(&collector);
  new->suspicion_count = old->suspicion_count;
  memcpy(new->suspicions, old->suspicions, sizeof new->suspicions);
  new->turns = old->turns;
  new->returning = old->returning;
  new->is_full |= old->is_full;
  return new;
}
