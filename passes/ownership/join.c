/* Joins two states by walking them side by side, and tells what that loses.

   Each pair of terms that the same root, cell or definition leads to becomes one term. The join is exact if it is one
   of the two, or if they differ in a single fact. Null owns nothing, so it pairs with any object: that keeps one state,
   and not 2^n, after n optional allocations. An object that the two sides count differently is no longer followed. */
#include "ownership/walk.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT, SIDES };

typedef struct Joiner {
  const State *sides[SIDES];
  Loss limit;
  Join join;
  unsigned differences;
  bool knows_less[SIDES]; /* of values than that side does */
  bool is_inexact;
  bool do_values_agree;         /* the roots have been paired, and are alike */
  const State *owner;           /* a side that has an object where the other has null, so its path is the one to tell */
  bool splits_owned;            /* something is owned on one side, and null on the other */
  Id images[SIDES][TERM_LIMIT]; /* the first term that each became */
  bool is_spoiled[SIDES][TERM_LIMIT];
  Id sources[TERM_LIMIT][SIDES]; /* NO_TERM where a side has none */
  bool is_matched[SIDES][CELL_LIMIT];
} Joiner;

static void lose(Joiner *joiner, Loss loss)
{
  if (loss > joiner->join.loss)
    joiner->join.loss = loss;
}

static bool has_failed(const Joiner *joiner)
{
  return joiner->join.loss > joiner->limit;
}

/* The join does not know something that this side does. */
static void widen(Joiner *joiner, int side)
{
  joiner->join.is_wider[side] = joiner->knows_less[side] = true;
  joiner->differences++;
  bool is_mixed = joiner->knows_less[LEFT] && joiner->knows_less[RIGHT];
  if (is_mixed && (joiner->differences > 1 || joiner->is_inexact))
    lose(joiner, joiner->splits_owned ? LOSES_COUNTS : joiner->do_values_agree ? LOSES_MEMORY : LOSES_FACTS);
}

static void widen_inexactly(Joiner *joiner, int side)
{
  joiner->is_inexact = true;
  widen(joiner, side);
}

/* Stops following what this term leads to. */
static void spoil(Joiner *joiner, int side, Id id)
{
  const State *state = joiner->sides[side];
  id = root_of(state, id);
  const Term *term = &state->terms[id];
  if (joiner->is_spoiled[side][id] || !(is_followed(term) || (term->is_slot && !term->is_escaped)))
    return;
  joiner->is_spoiled[side][id] = joiner->join.is_wider[side] = joiner->join.forgets = true;
  lose(joiner, term->is_slot || term->object.count || term->object.is_dead ? LOSES_COUNTS : LOSES_FACTS);
}

static bool same_object(const Object *a, const Object *b)
{
  return a->kind == b->kind && a->count == b->count && a->spare == b->spare && a->is_dead == b->is_dead &&
         a->is_floating == b->is_floating && a->was_sunk == b->was_sunk && a->owes_more == b->owes_more;
}

/* Whether a helper has stored a new reference where its caller may own it. */
static bool is_out_owned(const State *state, Id id)
{
  for_each_cell (cell, state)
    if (cell->value == id && cell->is_written && state->terms[cell->base].is_input)
      return true;
  return false;
}

static void join_objects(Joiner *joiner, Term *term, const Term *pair[SIDES], const Id ids[SIDES])
{
  const Object *a = &pair[LEFT]->object, *b = &pair[RIGHT]->object;
  int owner = is_followed(pair[LEFT]) ? LEFT : RIGHT;
  if (!is_followed(pair[owner]))
    return;
  if (is_zero(pair[!owner]->range)) {
    term->object = pair[owner]->object;
    joiner->owner = joiner->sides[owner];
    joiner->splits_owned |=
        term->object.count || term->object.is_dead || is_out_owned(joiner->sides[owner], ids[owner]);
  } else if (same_object(a, b)) {
    term->object = a->history ? *a : *b;
    term->object.is_kept = a->is_kept || b->is_kept;
    term->object.is_doubted = a->is_doubted || b->is_doubted;
    term->object.may_float = a->may_float || b->may_float;
    term->object.was_released = a->was_released && b->was_released;
    joiner->join.is_wider[LEFT] |= b->is_kept && !a->is_kept;
    joiner->join.is_wider[RIGHT] |= a->is_kept && !b->is_kept;
  } else {
    for (int side = LEFT; side < SIDES; side++)
      spoil(joiner, side, ids[side]);
  }
  term->object.keeper = NO_TERM;
}

static void join_ranges(Joiner *joiner, Term *term, const Term *pair[SIDES])
{
  bool is_exact = true;
  term->range = unite(pair[LEFT]->range, pair[RIGHT]->range, &is_exact);
  joiner->is_inexact |= !is_exact;
  joiner->join.is_disjoint |= is_empty(intersect(pair[LEFT]->range, pair[RIGHT]->range));
  bool is_wider = !same_range(term->range, pair[LEFT]->range);
  joiner->join.is_wider[LEFT] |= is_wider;
  joiner->knows_less[LEFT] |= is_wider;
  if (!same_range(term->range, pair[RIGHT]->range))
    widen(joiner, RIGHT);
  else if (is_wider)
    widen(joiner, LEFT);
}

static void join_flags(Joiner *joiner, Term *term, const Term *pair[SIDES])
{
  const Term *a = pair[LEFT], *b = pair[RIGHT];
  term->type = is_single(a->range) && !is_defined(a) && !(is_single(b->range) && b->type == TY_I64) ? b->type : a->type;
  term->depth = a->depth > b->depth ? a->depth : b->depth;
  term->is_input = a->is_input || b->is_input;
  term->is_exposed = a->is_exposed || b->is_exposed;
  term->is_escaped = a->is_escaped || b->is_escaped;
  term->is_forgotten = a->is_forgotten || b->is_forgotten;
  term->was_changed = a->was_changed || b->was_changed;
  term->opposes_zero = a->opposes_zero && b->opposes_zero;
  for (int side = LEFT; side < SIDES; side++)
    joiner->join.is_wider[side] |= term->is_escaped != pair[side]->is_escaped ||
                                   (term->is_input && (term->is_exposed != pair[side]->is_exposed ||
                                                       term->is_forgotten != pair[side]->is_forgotten));
}

static void join_identities(Joiner *joiner, Term *term, const Term *pair[SIDES], const Id ids[SIDES])
{
  if (pair[LEFT]->identity == pair[RIGHT]->identity && !is_defined(pair[LEFT]) && !is_defined(pair[RIGHT])) {
    term->identity = pair[LEFT]->identity;
    term->is_slot = pair[LEFT]->is_slot;
    return;
  }
  for (int side = LEFT; side < SIDES; side++)
    if (pair[side]->identity && !is_defined(pair[side])) {
      widen_inexactly(joiner, side);
      spoil(joiner, side, ids[side]);
    }
}

static Id find_pair(const Joiner *joiner, Id left, Id right)
{
  Id first = left ? joiner->images[LEFT][left] : joiner->images[RIGHT][right];
  for (Id id = first; first && id < joiner->join.state->term_count; id++)
    if (joiner->sources[id][LEFT] == left && joiner->sources[id][RIGHT] == right)
      return id;
  return NO_TERM;
}

/* Where a side has no term, it has one like the other's of which nothing is known. */
static Term blank_like(const Term *term)
{
  Term blank = {.range = range_of_type(term->type), .op = TERM_FREE, .type = term->type};
  if (is_symbol(term))
    blank = (Term){term->range, term->identity, {.kind = term->object.kind}, .op = TERM_FREE, .type = term->type};
  return blank;
}

static Id pair_terms(Joiner *joiner, Id left, Id right)
{
  Id known = find_pair(joiner, left, right), ids[SIDES] = {left, right};
  if (known || has_failed(joiner))
    return known;
  const Term *pair[SIDES] = {&joiner->sides[LEFT]->terms[left], &joiner->sides[RIGHT]->terms[right]};
  Term blank, term = {.op = TERM_FREE};
  if (!left || !right) {
    blank = blank_like(pair[!left]);
    pair[!!left] = &blank;
  }
  join_objects(joiner, &term, pair, ids);
  join_identities(joiner, &term, pair, ids);
  join_ranges(joiner, &term, pair);
  join_flags(joiner, &term, pair);
  Id id = add_term(joiner->join.state, term);
  for (int side = LEFT; side < SIDES; side++) {
    joiner->sources[id][side] = ids[side];
    if (ids[side] && !joiner->images[side][ids[side]]) {
      joiner->images[side][ids[side]] = id;
    } else if (ids[side] && !is_literal(pair[side])) {
      /* Two values are equal on this side alone. */
      widen_inexactly(joiner, side);
      spoil(joiner, side, ids[side]);
    }
  }
  return id;
}

/* Definitions. */

static bool are_partners(const Joiner *joiner, Id left, Id right)
{
  const Term *a = &joiner->sides[LEFT]->terms[left], *b = &joiner->sides[RIGHT]->terms[right];
  if (!left || !right)
    return left == right;
  return (is_literal(a) && same_range(a->range, b->range)) || find_pair(joiner, left, right);
}

static bool may_be_partners(const Joiner *joiner, Id left, Id right)
{
  const Term *a = &joiner->sides[LEFT]->terms[left], *b = &joiner->sides[RIGHT]->terms[right];
  return are_partners(joiner, left, right) || (left && right && !is_literal(a) && !is_literal(b) &&
                                               !joiner->images[LEFT][left] && !joiner->images[RIGHT][right]);
}

static bool same_operation(const Term *a, const Term *b)
{
  return is_defined(a) && a->op == b->op && a->identity == b->identity && a->type == b->type;
}

static void drop_definition(Joiner *joiner, int side, Id id)
{
  const State *state = joiner->sides[side];
  const Term *term = &state->terms[id];
  if (!is_defined(term))
    return;
  widen_inexactly(joiner, side);
  if (state->terms[root_of(state, id)].is_slot)
    spoil(joiner, side, id);
}

static void join_definition(Joiner *joiner, Id id)
{
  Id left = joiner->sources[id][LEFT], right = joiner->sources[id][RIGHT];
  const Term *a = &joiner->sides[LEFT]->terms[left], *b = &joiner->sides[RIGHT]->terms[right];
  if (!same_operation(a, b) || !may_be_partners(joiner, a->left, b->left) ||
      !may_be_partners(joiner, a->right, b->right) ||
      (a->op == OP_OFFSET && !are_partners(joiner, a->right, b->right))) {
    drop_definition(joiner, LEFT, left);
    drop_definition(joiner, RIGHT, right);
    return;
  }
  Term *term = &joiner->join.state->terms[id];
  term->op = a->op;
  term->identity = a->identity;
  term->left = pair_terms(joiner, a->left, b->left);
  term->right = a->right ? pair_terms(joiner, a->right, b->right) : NO_TERM;
}

/* Pairs the terms that no value holds, but that have one definition on both sides. */
static void pair_facts(Joiner *joiner)
{
  const State *left = joiner->sides[LEFT], *right = joiner->sides[RIGHT];
  for_each_term (a, left) {
    const Term *term = &left->terms[a];
    for (Id b = 1; is_defined(term) && !joiner->images[LEFT][a] && b < right->term_count; b++) {
      const Term *other = &right->terms[b];
      if (!joiner->images[RIGHT][b] && same_operation(term, other) && are_partners(joiner, term->left, other->left) &&
          are_partners(joiner, term->right, other->right))
        pair_terms(joiner, a, b);
    }
  }
}

static void pair_symbols(Joiner *joiner, int side)
{
  const State *state = joiner->sides[side];
  for_each_term (id, state) {
    if (!is_symbol(&state->terms[id]))
      continue;
    if (has_failed(joiner))
      return;
    Id other = find_identity(joiner->sides[!side], state->terms[id].identity);
    pair_terms(joiner, side == LEFT ? id : other, side == LEFT ? other : id);
  }
}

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
