/* Making and searching states. They are small, so every search is linear. */
#include "ownership/state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static State *copy_with_room(const State *state, unsigned terms, unsigned cells, unsigned roots)
{
  State *copy = malloc(sizeof *copy + terms * sizeof(Term) + cells * sizeof(Cell) + roots * sizeof(Id));
  if (!copy) {
    fputs("libautodiff: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  *copy = *state;
  copy->terms = (Term *)(copy + 1);
  copy->cells = (Cell *)(copy->terms + terms);
  copy->roots = (Id *)(copy->cells + cells);
  memcpy(copy->terms, state->terms, state->term_count * sizeof(Term));
  memcpy(copy->cells, state->cells, state->cell_count * sizeof(Cell));
  memcpy(copy->roots, state->roots, state->root_count * sizeof(Id));
  return copy;
}

State *copy_state(const State *state)
{
  return copy_with_room(state, TERM_LIMIT, CELL_LIMIT, TERM_LIMIT);
}

State *new_state(void)
{
  Term nothing = {.range = range_of_type(TY_I64), .op = TERM_FREE, .type = TY_I64};
  return copy_state(&(State){.terms = &nothing, .cells = &(Cell){0}, .roots = &(Id){0}, .term_count = 1});
}

State *shrink_state(State *state)
{
  State *copy = copy_with_room(state, state->term_count, state->cell_count, state->root_count);
  free(state);
  return copy;
}

Id add_term(State *state, Term term)
{
  if (state->term_count == TERM_LIMIT) {
    state->is_full = true;
    return NO_TERM;
  }
  state->terms[state->term_count] = term;
  return state->term_count++;
}

Id unknown_term(State *state, Type type)
{
  return add_term(state, (Term){.range = range_of_type(type), .op = TERM_FREE, .type = type});
}

Id constant_term(State *state, int64_t value)
{
  for_each_term (id, state)
    if (state->terms[id].range.low == value && is_literal(&state->terms[id]))
      return id;
  return add_term(state, (Term){.range = range_at(value), .op = TERM_FREE, .type = TY_I64});
}

Id find_identity(const State *state, const void *identity)
{
  for_each_term (id, state)
    if (state->terms[id].identity == identity && !is_defined(&state->terms[id]))
      return id;
  return NO_TERM;
}

Cell *find_cell(const State *state, Id base, int64_t offset)
{
  for_each_cell (cell, state)
    if (cell->base == base && cell->offset == offset)
      return cell;
  return NULL;
}

void add_cell(State *state, Cell cell)
{
  if (state->cell_count == CELL_LIMIT)
    state->is_full = true;
  else
    state->cells[state->cell_count++] = cell;
}

void remove_cell(State *state, Cell *cell)
{
  *cell = state->cells[--state->cell_count];
}

int count_stores(const State *state, Id object)
{
  int count = 0;
  for_each_cell (cell, state)
    count += cell->value == object && holds_reference(state, cell);
  return count;
}
