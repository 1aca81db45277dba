/* Joins two states by walking them side by side, and tells what that loses.

   Each pair of terms that the same root, cell or definition leads to becomes one term. The join is exact if it is one
   of the two, or if they differ in a single fact. Null owns nothing, so it pairs with any object: that keeps one state,
   and not 2^n, after n optional allocations. An object that the two sides count differently is no longer followed. */
#include "ownership/joiner.h"

#include <stdlib.h>
#include <string.h>

/* Cells. */

static void lose_initial(Joiner *joiner, int side, const Cell *cell, Term *base)
{
  const Term *initial = &joiner->sides[side]->terms[cell->initial];
  if (!cell->initial)
    return;
  if (cell->type == TY_PTR && (cell->is_written || !is_followed(initial) || initial->object.count ||
                               joiner->images[side][cell->initial] || initial->is_exposed)) {
    base->is_exposed = joiner->join.is_wider[side] = joiner->join.forgets = true;
    lose(joiner, LOSES_FACTS);
    spoil(joiner, side, cell->initial);
  }
}

static void match_cells(Joiner *joiner, Id base, const Cell *a, const Cell *b)
{
  Cell cell = *a;
  cell.base = base;
  unsigned differences = joiner->differences;
  cell.value = pair_terms(joiner, a->value, b->value);
  /* What the function wrote counts as one of its values. */
  if (joiner->differences != differences && a->is_written) {
    joiner->do_values_agree = false;
    if (joiner->join.loss == LOSES_MEMORY)
      lose(joiner, LOSES_FACTS);
  }
  cell.initial = a->initial && b->initial ? pair_terms(joiner, a->initial, b->initial) : NO_TERM;
  cell.is_written |= b->is_written;
  cell.is_stale |= b->is_stale;
  joiner->join.is_wider[LEFT] |= cell.is_stale != a->is_stale;
  joiner->join.is_wider[RIGHT] |= cell.is_stale != b->is_stale;
  if (!cell.initial) {
    lose_initial(joiner, LEFT, a, &joiner->join.state->terms[base]);
    lose_initial(joiner, RIGHT, b, &joiner->join.state->terms[base]);
  }
  /* Only a cell that was written gives its reference back. */
  int reader = a->is_written ? RIGHT : LEFT;
  if (a->is_written != b->is_written && !joiner->join.state->terms[base].is_slot) {
    joiner->join.is_wider[reader] = true;
    spoil(joiner, reader, reader == LEFT ? a->value : b->value);
  }
  add_cell(joiner->join.state, cell);
}

static void join_cells(Joiner *joiner, Id base)
{
  const State *left = joiner->sides[LEFT], *right = joiner->sides[RIGHT];
  for_each_cell (a, left) {
    const Cell *b =
        a->base == joiner->sources[base][LEFT] ? find_cell(right, joiner->sources[base][RIGHT], a->offset) : NULL;
    if (b && b->type == a->type) {
      joiner->is_matched[LEFT][a - left->cells] = joiner->is_matched[RIGHT][b - right->cells] = true;
      match_cells(joiner, base, a, b);
    }
  }
}

static void drop_cell(Joiner *joiner, int side, const Cell *cell)
{
  const State *state = joiner->sides[side];
  const Term *value = &state->terms[cell->value];
  Id image = joiner->images[side][cell->base];
  Term *base = &joiner->join.state->terms[image];
  bool is_shared = joiner->images[side][cell->value] && !is_literal(value);
  if (is_shared)
    widen_inexactly(joiner, side);
  else if (is_informative(state, cell->value))
    widen(joiner, side);
  if (cell->is_written || value->object.count || value->object.is_dead) {
    base->is_escaped |= is_followed(value) && value->object.count && !base->is_slot;
    spoil(joiner, side, cell->value);
  }
  if (!image || !base->is_input)
    return;
  lose_initial(joiner, side, cell, base);
  /* The caller must not go on believing what it knew. */
  if (cell->is_written && cell->type == TY_PTR)
    base->is_exposed = true;
  else if (cell->is_written && !find_cell(joiner->join.state, image, cell->offset))
    add_cell(joiner->join.state, (Cell){cell->offset, cell->field, image, unknown_term(joiner->join.state, cell->type),
                                        NO_TERM, cell->type, true, false});
  joiner->join.is_wider[!side] |= cell->is_written;
}

/* What only one side has. */

static void drop_unpaired(Joiner *joiner, int side)
{
  const State *state = joiner->sides[side];
  for_each_cell (cell, state)
    if (!joiner->is_matched[side][cell - state->cells])
      drop_cell(joiner, side, cell);
  for_each_term (id, state) {
    const Term *term = &state->terms[id];
    if (joiner->images[side][id])
      continue;
    if (is_defined(term) && is_informative(state, id))
      widen(joiner, side);
    if (term->object.count)
      spoil(joiner, side, id);
  }
}

static bool is_suspected(const State *state, const Finding *finding)
{
  for (unsigned i = 0; i < state->suspicion_count; i++)
    if (state->suspicions[i].finding->cause == finding->cause)
      return true;
  return false;
}

/* A suspicion of one side alone would be carried along the other's paths, unless those are the same. */
static void join_suspicions(Joiner *joiner)
{
  State *state = joiner->join.state;

  for (int side = LEFT; side < SIDES; side++)
    for (unsigned i = 0; i < joiner->sides[side]->suspicion_count; i++) {
      Suspicion suspicion = joiner->sides[side]->suspicions[i];
      if (!suspicion.returning) {
        suspicion.returning = joiner->sides[side]->returning;
        suspicion.turns = joiner->sides[side]->turns;
      }
      bool is_common = is_suspected(joiner->sides[!side], suspicion.finding);
      if (!is_common && joiner->knows_less[side]) {
        lose(joiner, LOSES_COUNTS);
      } else if (!is_suspected(state, suspicion.finding) && state->suspicion_count < SUSPICION_LIMIT) {
        state->suspicions[state->suspicion_count++] = suspicion;
        joiner->join.is_wider[!side] |= !is_common;
      }
    }
}

static void join_keeper(Joiner *joiner, Id id)
{
  Object *object = &joiner->join.state->terms[id].object;
  Id keepers[SIDES];
  bool is_there[SIDES];
  for (int side = LEFT; side < SIDES; side++) {
    const Term *source = &joiner->sides[side]->terms[joiner->sources[id][side]];
    is_there[side] = is_followed(source);
    keepers[side] = is_there[side] ? joiner->images[side][source->object.keeper] : NO_TERM;
    object->is_kept |= is_there[side] && source->object.keeper && !keepers[side];
  }
  if (is_there[LEFT] && is_there[RIGHT] && keepers[LEFT] != keepers[RIGHT]) {
    joiner->join.is_wider[LEFT] |= !joiner->sides[LEFT]->terms[joiner->sources[id][LEFT]].object.is_kept;
    object->is_kept = true;
  } else {
    object->keeper = keepers[is_there[LEFT] ? LEFT : RIGHT];
  }
}

static void finish_objects(Joiner *joiner, Id paired)
{
  State *state = joiner->join.state;
  for (Id id = 1; id < paired; id++)
    if (state->terms[id].object.kind)
      join_keeper(joiner, id);
  for (Id id = 1; id < paired; id++)
    if (joiner->is_spoiled[LEFT][joiner->sources[id][LEFT]] || joiner->is_spoiled[RIGHT][joiner->sources[id][RIGHT]])
      forget(state, id);
}

static void pair_all(Joiner *joiner)
{
  const State *left = joiner->sides[LEFT], *right = joiner->sides[RIGHT];
  State *state = joiner->join.state;
  for (state->root_count = 0; state->root_count < left->root_count && !has_failed(joiner); state->root_count++)
    state->roots[state->root_count] =
        pair_terms(joiner, left->roots[state->root_count], right->roots[state->root_count]);
  joiner->do_values_agree = !joiner->knows_less[LEFT] && !joiner->knows_less[RIGHT];
  pair_symbols(joiner, LEFT);
  pair_symbols(joiner, RIGHT);
  for (Id id = 1; id < state->term_count && !has_failed(joiner); id++) {
    join_definition(joiner, id);
    join_cells(joiner, id);
    if (id + 1u == state->term_count)
      pair_facts(joiner);
  }
}

/* Most joins that would lose too much can be told from the roots alone. */
static Loss least_loss(const State *left, const State *right)
{
  const Term *differing[SIDES] = {NULL, NULL};
  bool is_narrower[SIDES] = {false, false}, is_several = false, splits_owned = false;
  Loss loss = LOSES_NOTHING;
  for (unsigned i = 0; i < left->root_count; i++) {
    const Term *a = &left->terms[left->roots[i]], *b = &right->terms[right->roots[i]];
    if (is_zero(a->range) || is_zero(b->range))
      splits_owned |= a->object.count || b->object.count;
    else if (a->object.count != b->object.count)
      return LOSES_COUNTS;
    else if (a->object.kind != b->object.kind)
      loss = LOSES_FACTS;
    if (same_range(a->range, b->range))
      continue;
    is_narrower[LEFT] |= !range_within(b->range, a->range);
    is_narrower[RIGHT] |= !range_within(a->range, b->range);
    is_several |= differing[LEFT] && (differing[LEFT] != a || differing[RIGHT] != b);
    differing[LEFT] = a, differing[RIGHT] = b;
  }
  return !is_several || !is_narrower[LEFT] || !is_narrower[RIGHT] ? loss : splits_owned ? LOSES_COUNTS : LOSES_FACTS;
}

Join join_states(const State *left, const State *right, Loss limit)
{
  if (least_loss(left, right) > limit)
    return (Join){0};
  Joiner joiner;
  memset(&joiner, 0, offsetof(Joiner, images));
  memset(joiner.is_matched, 0, sizeof joiner.is_matched);
  joiner.sides[LEFT] = left;
  joiner.sides[RIGHT] = right;
  joiner.limit = limit;
  for (int side = LEFT; side < SIDES; side++) {
    memset(joiner.images[side], 0, joiner.sides[side]->term_count * sizeof(Id));
    memset(joiner.is_spoiled[side], 0, joiner.sides[side]->term_count * sizeof(bool));
  }
  State *state = joiner.join.state = new_state();
  pair_all(&joiner);
  Id paired = state->term_count;
  for (int side = LEFT; side < SIDES && !has_failed(&joiner); side++)
    drop_unpaired(&joiner, side);
  join_suspicions(&joiner);
  if (has_failed(&joiner)) {
    free(state);
    joiner.join.state = NULL;
    return joiner.join;
  }
  finish_objects(&joiner, paired);
  const State *closer = joiner.owner                                                 ? joiner.owner
                        : joiner.join.is_wider[LEFT] && !joiner.join.is_wider[RIGHT] ? right
                                                                                     : left;
  state->turns = closer->turns;
  state->returning = closer->returning;
  return joiner.join;
}
