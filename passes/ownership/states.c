/* Keeps the set of states at one point small.

   States are joined whenever that loses nothing. As the set grows, those that count alike are joined at the cost of
   other facts; in the end, the objects that they disagree on are given up. */
#include "ownership/walk.h"

#include <stdlib.h>

/* How many states there must be before a join may lose this much. */
static const unsigned thresholds[] = {[LOSES_NOTHING] = 0, [LOSES_MEMORY] = 6, [LOSES_FACTS] = 12, [LOSES_COUNTS] = 32};

static void compare_counts(Term *term, const Term *twin)
{
  term->object.is_doubted |= is_followed(term) && is_followed(twin) && term->object.count != twin->object.count;
}

void doubt_disputed(State *joined, StateList states)
{
  for_each (other, states)
    for (unsigned i = 0; i < joined->root_count; i++) {
      compare_counts(&joined->terms[joined->roots[i]], &other->terms[other->roots[i]]);
      for_each_cell (cell, joined) {
        const Cell *twin = cell->base == joined->roots[i] ? find_cell(other, other->roots[i], cell->offset) : NULL;
        if (twin)
          compare_counts(&joined->terms[cell->value], &other->terms[twin->value]);
      }
    }
}

static bool join_with_any(Walk *walk, StateList *states, State **state, Loss limit)
{
  for (unsigned i = states->count; i-- > 0;) {
    Join join = join_states(states->items[i], *state, limit);
    if (!join.state)
      continue;
    walk->is_blurred |= join.loss > LOSES_NOTHING;
    if (join.loss == LOSES_COUNTS)
      walk->subject->missed = "it has too many paths, so some of its references are not followed";
    if (!join.is_wider[0]) {
      free(join.state);
      free(*state);
      *state = NULL;
      return true;
    }
    join.state->is_blurred = join.loss > LOSES_NOTHING || states->items[i]->is_blurred || (*state)->is_blurred;
    if (join.is_wider[1]) {
      free(*state);
      *state = join.state;
    } else {
      free(join.state);
    }
    free(states->items[i]);
    for (states->count--; i < states->count; i++)
      states->items[i] = states->items[i + 1];
    return true;
  }
  return false;
}

void add_state(Walk *walk, StateList *states, State *state)
{
  for (Loss loss = LOSES_NOTHING; state && loss <= LOSES_COUNTS && states->count >= thresholds[loss];) {
    bool is_passed_over = loss < LOSES_MEMORY && states->count >= thresholds[LOSES_MEMORY];
    loss = !is_passed_over && join_with_any(walk, states, &state, loss) ? LOSES_NOTHING : loss + 1;
  }
  if (state)
    append_state(walk, states, state);
}

void append_state(Walk *walk, StateList *states, State *state)
{
  walk->subject->is_abandoned |= state->is_full;
  state->is_pending = true;
  list_push(&walk->arena, *states, shrink_state(state));
}
