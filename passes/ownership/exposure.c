/* Gives up what is known of memory: because code that is not followed may change it, or to keep states few. */
#include "ownership/walk.h"

/* Whoever changes the cell may have taken the reference that was stored there, or left it. */
static void lose_cell(Walk *walk, Cell *cell)
{
  Term *value = term_at(walk, cell->value);
  Id id = cell->value;
  bool was_stored = holds_reference(walk->state, cell);
  remove_cell(walk->state, cell);
  if (was_stored && is_followed(value) && !value->object.is_dead && !value->is_input) {
    value->object.spare += value->object.spare < INT8_MAX;
    value->object.is_kept = true;
  } else if (was_stored || term_at(walk, root_of(walk->state, id))->is_slot) {
    forget(walk->state, id);
  }
}

static void expose_cell(Walk *walk, Cell *cell)
{
  const Term *value = term_at(walk, cell->value);
  bool is_counted = is_followed(value) && (value->object.count || value->object.is_dead);
  cell->initial = NO_TERM;
  /* A field that was retained is likely to be read again, to be released. */
  if (!cell->is_written && is_counted && value->object.count > 0)
    return;
  if (cell->is_written || is_counted)
    lose_cell(walk, cell);
  else
    cell->is_stale = true;
}

static void expose_cells(Walk *walk, Id root)
{
  State *state = walk->state;
  for (unsigned i = state->cell_count; i-- > 0;)
    if (i < state->cell_count && root_of(state, state->cells[i].base) == root)
      expose_cell(walk, &state->cells[i]);
}

void drop_queries(State *state, Id root)
{
  for_each_term (id, state) {
    Term *term = &state->terms[id];
    if (term->op == TERM_QUERY && (root_of(state, term->left) == root || root_of(state, term->right) == root))
      *term = (Term){term->range, .op = TERM_FREE, .type = term->type};
  }
}

/* For a helper's callers. */
static void note_exposure(Walk *walk, Term *term)
{
  term->is_exposed = term->is_input && !is_symbol(term);
  walk->subject->exposes_globals |= is_symbol(term) && !symbol_of(term)->is_constant;
}

void expose_memory(Walk *walk, Id address)
{
  Id root = root_of(walk->state, address);
  Term *term = term_at(walk, root);
  if (root == NO_TERM || is_single(term->range))
    return;
  drop_queries(walk->state, root);
  if (term->is_slot) {
    bool was_escaped = term->is_escaped;
    forget(walk->state, root);
    term->is_escaped = was_escaped;
  }
  note_exposure(walk, term);
  expose_cells(walk, root);
}

/* Code elsewhere seldom takes what was just stored in a global. */
void expose_shared(Walk *walk, bool is_in_unit)
{
  State *state = walk->state;
  walk->subject->exposes_globals |= is_in_unit;
  for (unsigned i = state->cell_count; i-- > 0;) {
    if (i >= state->cell_count)
      continue;
    Cell *cell = &state->cells[i];
    Term *base = term_at(walk, root_of(state, cell->base));
    const Term *value = term_at(walk, cell->value);
    const Symbol *symbol = symbol_of(base);
    bool is_reached = symbol && !symbol->is_constant &&
                      (is_in_unit || ((symbol->is_public || symbol->address_takers.count) &&
                                      !(cell->is_written && is_followed(value) && !value->object.is_dead)));
    if (is_reached || base->is_escaped) {
      note_exposure(walk, base);
      expose_cell(walk, cell);
    }
  }
}

static bool is_root_or_variable(const State *state, Id id)
{
  for (unsigned i = 0; i < state->root_count; i++)
    if (root_of(state, state->roots[i]) == id)
      return true;
  return state->terms[id].identity;
}

static bool is_far(const State *state, Id id)
{
  bool is_held = false;
  for_each_cell (cell, state) {
    if (cell->value == id && is_root_or_variable(state, cell->base))
      return false;
    is_held |= cell->value == id;
  }
  return is_held && !is_root_or_variable(state, id);
}

void shorten_chains(Walk *walk)
{
  State *state = walk->state;
  for (unsigned i = state->cell_count; i-- > 0;)
    if (i < state->cell_count && state->cells[i].type == TY_PTR && holds_reference(state, &state->cells[i]) &&
        is_far(state, state->cells[i].base))
      expose_memory(walk, state->cells[i].base);
}

static bool is_held(const State *state, Id id)
{
  for_each_cell (cell, state)
    if (cell->base == id || (cell->value == id && cell->is_written))
      return true;
  return is_root_or_variable(state, id);
}

void drop_spent_cells(Walk *walk, unsigned position)
{
  State *state = walk->state;
  for_each_cell (cell, state) {
    const Term *value = &state->terms[cell->value];
    /* An object's cell tells whether the field still holds it. */
    bool matters = cell->is_written || (cell->type == TY_PTR && (is_held(state, cell->value) || value->is_forgotten ||
                                                                 value->object.count || value->object.is_dead));
    if (!matters && !cell->initial && cell->field && map_number(&walk->plan.last_reads, cell->field) <= position)
      remove_cell(state, cell);
  }
}
