/* The outcomes of a static function that has no contract: what it leaves of its inputs and its result at a `return`.

   Whatever it does is its contract, so long as a caller can tell which outcome it got. */
#include "ownership/walk.h"

#include <stdlib.h>

enum { OUTCOME_LIMIT = 6 };

static Id result_in(const Walk *walk, const State *outcome)
{
  return walk->subject->function->result_types.count ? outcome->roots[outcome->root_count - 1] : NO_TERM;
}

/* Whether a caller will store it, perhaps in a local variable. */
static bool is_handed_out(const Walk *walk, Id id)
{
  const State *state = walk->state;
  for_each_cell (cell, state) {
    const Term *base = &state->terms[cell->base];
    if (cell->value == id && cell->is_written && base->is_input && !is_symbol(base) && !base->object.kind &&
        (walk->subject->traits.is_called || !cell->field))
      return true;
  }
  return false;
}

static void settle_output(Walk *walk, Id id)
{
  Term *term = term_at(walk, id);
  if (!is_followed(term) || (term->is_input && !is_symbol(term)))
    return;
  if (id == result_in(walk, walk->state))
    gather_count(walk, id, false);
  int given = id == result_in(walk, walk->state) && term->object.count > 0;
  int lent = term->object.count < 0 && is_handed_out(walk, id) ? -1 : 0;
  term->object.count -= given + lent;
  bool is_wrong = term->object.count > 0 || term->object.count + term->object.spare < 0;
  settle(walk, id);
  if (is_wrong)
    forget(walk->state, id);
  else if (is_followed(term))
    term->object.count += given + lent;
}

/* A caller can name only what the parameters and the globals lead to. */
static void drop_unnamed_cells(State *state)
{
  for_each_cell (cell, state) {
    if (state->terms[cell->base].is_input || holds_reference(state, cell) == false)
      continue;
    Term *value = &state->terms[cell->value];
    value->object.is_kept |= is_followed(value);
  }
  for_each_cell (cell, state)
    if (!state->terms[cell->base].is_input || cell->is_stale || (!cell->is_written && !cell->initial))
      remove_cell(state, cell);
}

void add_outcome(Walk *walk, Id result)
{
  State *state = walk->state;
  state->root_count = 0;
  for_each (parameter, walk->subject->function->body->parameters)
    state->roots[state->root_count++] = term_of(walk, parameter);
  if (walk->subject->function->result_types.count)
    state->roots[state->root_count++] = result;
  drop_unnamed_cells(state);
  State *outcome = walk->state = collect_state(walk);
  for_each_term (id, outcome)
    settle_output(walk, id);
  confirm_suspicions(walk, state->returning);
  walk->state = state;
  add_state(walk, &walk->outcomes, outcome);
}

/* A retain that some path releases is not meant for the caller. */
static void check_retains(Walk *walk, State *outcome)
{
  walk->state = outcome;
  for_each_term (id, outcome) {
    const Term *term = &outcome->terms[id];
    const Event *retain = is_followed(term) && term->is_input ? newest_acquisition(&term->object) : NULL;
    if (retain && term->object.count > (id == result_in(walk, outcome)) && map_get(&walk->balanced, retain->instr))
      report_fault(walk, FAULT_LEAK, id, outcome->returning);
  }
}

static bool is_plain_borrow(const Walk *walk, const State *outcome, Id id)
{
  const Term *term = &outcome->terms[id];
  /* A caller can compare the result with its argument, or with a global. */
  if (is_symbol(term) && walk->subject->traits.is_called)
    return false;
  for (unsigned i = 0; i + 1 < outcome->root_count; i++)
    if (outcome->roots[i] == id && (walk->subject->traits.is_called || term->object.count))
      return false;
  return is_followed(term) && term->object.count == 0 && (!term->object.spare || term->is_input) &&
         (!term->object.spare || term->depth == 0 || is_still_in_field(outcome, id));
}

/* The two look the same to a caller. Finds the object that `second` treats as a borrow and `first` does not. */
static Id find_disagreement(const Walk *walk, const State *first, const State *second)
{
  const Term *owned = &first->terms[result_in(walk, first)];
  Id result = result_in(walk, second);
  if (is_followed(owned) && owned->object.count > 0 && !owned->object.is_floating &&
      is_plain_borrow(walk, second, result))
    return result;
  for (unsigned i = 0; i < walk->subject->function->body->parameters.count; i++) {
    const Term *consumed = &first->terms[first->roots[i]], *left = &second->terms[second->roots[i]];
    if (is_followed(consumed) && is_followed(left) && consumed->object.count < 0 && left->object.count == 0 &&
        second->roots[i] != result && !newest_store(&consumed->object))
      return second->roots[i];
  }
  return NO_TERM;
}

/* After a join has lost facts, the callers may know more than the outcomes show. */
static void check_agreement(Walk *walk, const State *first, State *second)
{
  Id id = find_disagreement(walk, first, second);
  walk->state = second;
  if (id && walk->is_blurred)
    forget(second, id);
  else if (id)
    report_fault(walk, id == result_in(walk, second) ? FAULT_RESULT_MIXED : FAULT_SOMETIMES_CONSUMED, id,
                 second->returning);
}

static bool results_overlap(const Walk *walk, const State *first, const State *second)
{
  return !is_empty(intersect(range_of(first, result_in(walk, first)), range_of(second, result_in(walk, second))));
}

static bool results_count_alike(const Walk *walk, const State *first, const State *second)
{
  const Term *a = &first->terms[result_in(walk, first)], *b = &second->terms[result_in(walk, second)];
  return is_followed(a) == is_followed(b) && is_zero(a->range) == is_zero(b->range) &&
         (!is_followed(a) || a->object.count == b->object.count);
}

/* Makes a retained input into a new reference, so that outcomes which differ only in what they return can merge. */
static void hide_result(const Walk *walk, State **outcome)
{
  State *state = copy_state(*outcome);
  Id result = result_in(walk, state);
  Term *term = &state->terms[result];
  if (is_followed(term) && term->object.count == 1) {
    term->object.count = 0;
    Object owned = {.kind = OBJECT_MORTAL,
                    .count = 1,
                    .is_kept = true,
                    .is_floating = term->object.is_floating,
                    .may_float = term->object.may_float};
    state->roots[state->root_count - 1] =
        add_term(state, (Term){term->range, .object = owned, .op = TERM_FREE, .type = TY_PTR});
  }
  free(*outcome);
  *outcome = shrink_state(state);
}

typedef enum Eagerness { IF_ALIKE, IF_COUNTS_AGREE, IF_RESULTS_OVERLAP, IF_RESULTS_AGREE, ALWAYS } Eagerness;

/* Null if the two should stay apart. */
static State *try_to_merge(Walk *walk, State *first, State *second, Eagerness eagerness)
{
  Join join = join_states(first, second, LOSES_COUNTS);
  bool overlap = results_overlap(walk, first, second), is_mild = join.loss < LOSES_COUNTS && !join.forgets;
  if (!join.is_disjoint && !is_mild && eagerness == IF_ALIKE) {
    check_agreement(walk, first, second);
    check_agreement(walk, second, first);
  }
  if (eagerness == ALWAYS || (is_mild && (overlap || eagerness >= IF_COUNTS_AGREE)) ||
      (results_count_alike(walk, first, second) && eagerness >= (overlap ? IF_RESULTS_OVERLAP : IF_RESULTS_AGREE)))
    return shrink_state(join.state);
  free(join.state);
  return NULL;
}

static void merge_outcomes(Walk *walk, Eagerness eagerness)
{
  StateList *outcomes = &walk->outcomes;
  for (unsigned i = 0; i < outcomes->count; i++)
    for (unsigned j = i + 1; j < outcomes->count && (eagerness == IF_ALIKE || outcomes->count > OUTCOME_LIMIT); j++) {
      State *merged = try_to_merge(walk, outcomes->items[i], outcomes->items[j], eagerness);
      if (!merged)
        continue;
      free(outcomes->items[i]);
      free(outcomes->items[j]);
      outcomes->items[i] = merged;
      outcomes->items[j--] = list_pop(*outcomes);
    }
}

/* A few rounds of a recursion have seen only its first few depths. */
static void allow_any_depth(const Walk *walk, State *outcome)
{
  for (unsigned i = 0; i < walk->subject->function->body->parameters.count; i++) {
    Term *term = &outcome->terms[outcome->roots[i]];
    if (is_integer(term->type) && !is_single(term->range) && term->range.high > 0)
      term->range = range_between(term->range.low, range_of_type(term->type).high);
  }
}

static bool hands_over_more(const Walk *walk, const State *first, const State *second)
{
  Id id = find_disagreement(walk, first, second);
  for (unsigned i = 0; id && i + 1 < second->root_count; i++)
    if (second->roots[i] == id)
      return !first->terms[first->roots[i]].object.was_released;
  return false;
}

/* A helper that hands over its argument and returns an index, or leaves it and returns -1, has no negative index. */
static void separate_failures(const Walk *walk, State *success)
{
  Id result = result_in(walk, success);
  if (!result || !walk->subject->traits.is_called || range_of(success, result).high <= 0)
    return;
  for_each (failure, walk->outcomes)
    if (range_of(failure, result_in(walk, failure)).high < 0 && hands_over_more(walk, success, failure))
      refine(success, result, range_between(0, INT64_MAX));
}

void finish_outcomes(Walk *walk)
{
  for_each (outcome, walk->outcomes)
    separate_failures(walk, outcome);
  for_each (outcome, walk->outcomes)
    check_retains(walk, outcome);
  for (Eagerness eagerness = IF_ALIKE; eagerness <= ALWAYS; eagerness++) {
    for (unsigned i = 0;
         eagerness == IF_COUNTS_AGREE && walk->outcomes.count > OUTCOME_LIMIT && i < walk->outcomes.count; i++)
      hide_result(walk, &walk->outcomes.items[i]);
    merge_outcomes(walk, eagerness);
  }
  for_each (outcome, walk->outcomes)
    if (walk->subject->is_recursive)
      allow_any_depth(walk, outcome);
}
