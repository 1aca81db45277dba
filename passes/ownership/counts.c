/* What each operation does to an object's count, and when an object dies.

   A count may go below zero when a reference is stored or consumed, since a later retain can make up for that. A
   release cannot wait. */
#include "ownership/walk.h"

#include <stdlib.h>

enum { COUNT_LIMIT = 64 };

static Object *followed(const Walk *walk, Id id)
{
  return is_followed(term_at(walk, id)) ? &term_at(walk, id)->object : NULL;
}

static Event *push_event(Walk *walk, Object *object, EventKind kind)
{
  Event *event = arena_new(&walk->arena, Event);
  *event = (Event){object->history, kind, ++walk->time, walk->step ? walk->step->instr : NULL, NULL, NULL};
  object->history = event;
  object->was_used = false;
  return event;
}

void add_event(Walk *walk, Id id, EventKind kind, const void *field)
{
  if (followed(walk, id))
    push_event(walk, followed(walk, id), kind)->field = field;
}

static int change_of(EventKind kind)
{
  if (kind == EVENT_RELEASED || kind == EVENT_CONSUMED || kind == EVENT_STORED)
    return -1;
  return kind == EVENT_CONSUMED_PARAMETER || kind == EVENT_CREATED || kind == EVENT_RETAINED ||
         kind == EVENT_GIVEN_BACK;
}

const Event *newest_acquisition(const Object *object)
{
  int balance = 0;
  for (const Event *event = object->history; event; event = event->previous)
    if ((balance += change_of(event->kind)) > 0)
      return event;
  return NULL;
}

const Event *birth_of(const Object *object)
{
  const Event *event = object->history;
  while (event && event->previous)
    event = event->previous;
  return event;
}

Id create_object(Walk *walk, EventKind birth, ObjectKind kind, int count)
{
  Id id = unknown_term(walk->state, TY_PTR);
  if (id == NO_TERM)
    return id;
  if (count > 0 && walk->step)
    confirm_repeated(walk);
  term_at(walk, id)->object = (Object){.kind = kind, .count = count};
  add_event(walk, id, birth, NULL);
  return id;
}

void forget(State *state, Id id)
{
  id = root_of(state, id);
  Term *term = &state->terms[id];
  if (id == NO_TERM || is_single(term->range) || term->type != TY_PTR ||
      (is_symbol(term) && !term->object.count && !term->object.is_doubted))
    return;
  term->is_forgotten = !term->is_slot && (term->is_input || term->is_forgotten || term->object.kind);
  term->object = (Object){0};
  if (!term->is_slot)
    return;
  term->is_escaped = true;
  for (Cell *cell = state->cells; cell < state->cells + state->cell_count; cell++)
    if (cell->base == id) {
      Id value = cell->value;
      remove_cell(state, cell);
      forget(state, value);
      cell = state->cells - 1;
    }
}

void doubt_all(State *state)
{
  for_each_term (id, state)
    if (is_followed(&state->terms[id]) && state->terms[id].object.count)
      forget(state, id);
    else
      state->terms[id].object.is_doubted = is_followed(&state->terms[id]);
}

/* GCC puts the call of a cleanup function at the variable's declaration. */
static Location current_location(const Walk *walk)
{
  const Step *step = walk->step;
  Location returning = step->returning ? step->returning : walk->state->returning;
  return step->is_cleanup && returning ? returning : step->instr->location;
}

/* Death. */

static bool has_lifeline(const Walk *walk, Id id)
{
  const Object *object = &term_at(walk, id)->object;
  return object->kind == OBJECT_LENT || object->is_kept || object->keeper ||
         object->count + object->spare + count_stores(walk->state, id) > 0;
}

static void check_death(Walk *walk, Id id)
{
  Object *object = followed(walk, id);
  if (!object || object->is_dead || has_lifeline(walk, id))
    return;
  object->is_dead = true;
  for_each_term (other, walk->state) {
    Object *kept = followed(walk, other);
    if (!kept || kept->keeper != id)
      continue;
    kept->keeper = NO_TERM;
    if (!has_lifeline(walk, other))
      push_event(walk, kept, EVENT_HOLDER_DIED)->subject = object->name;
    check_death(walk, other);
  }
  expose_memory(walk, id);
}

void use_object(Walk *walk, Id id)
{
  id = root_of(walk->state, id);
  if (followed(walk, id) && followed(walk, id)->is_dead)
    report_fault(walk, FAULT_USED, id, current_location(walk));
  else if (followed(walk, id))
    followed(walk, id)->was_used = true;
}

void keep_alive(Walk *walk, Id id, Id holder)
{
  Object *object = followed(walk, id);
  const Object *keeper = followed(walk, holder);
  if (!object || id == holder || (holder && object->keeper == holder))
    return;
  bool is_known = keeper && !keeper->is_dead && (keeper->kind == OBJECT_MORTAL || term_at(walk, holder)->is_input);
  object->is_kept |= !is_known || object->keeper;
  object->keeper = object->is_kept ? NO_TERM : holder;
}

/* Counting. */

/* A count that a loop keeps moving one way depends on how often it runs. */
static void change_count(Walk *walk, Id id, EventKind kind, const void *field)
{
  Object *object = followed(walk, id);
  int change = change_of(kind), since = 0;
  object->count += change;
  bool is_drifting = abs(object->count) > COUNT_LIMIT || object->is_doubted || (object->owes_more && change > 0);
  for (const Event *event = object->history; event && object->count * change > 1; event = event->previous) {
    if (event->instr == walk->step->instr && event->kind == kind && event->time < walk->segment_time)
      is_drifting |= (since + change) * change > 0;
    since += change_of(event->kind);
  }
  add_event(walk, id, kind, field);
  /* A debt is a fault whatever its size, unless something pays it later. */
  bool is_debt = kind == EVENT_CONSUMED && !object->spare && !object->is_doubted && !term_at(walk, id)->is_input;
  if (is_drifting && is_debt) {
    object->count = -1;
    object->owes_more = true;
  } else if (is_drifting) {
    forget(walk->state, id);
  }
}

static void move_count(Object *to, Object *from)
{
  if (!from->count)
    return;
  if (!to->count)
    to->history = from->history, to->name = from->name;
  to->count += from->count;
  from->count = 0;
  from->is_kept = true;
}

static bool is_field(const Term *term)
{
  return term->object.spare && term->depth;
}

void gather_count(Walk *walk, Id id, bool is_lost)
{
  for_each_term (test, walk->state) {
    const Term *term = term_at(walk, test);
    if (term->op != OP_EQ || term->range.low != 1 || (term->left != id && term->right != id) || !followed(walk, id))
      continue;
    Id other = term->left == id ? term->right : term->left;
    Object *object = followed(walk, id), *twin = followed(walk, other);
    if (!twin || !(is_symbol(term_at(walk, id)) || is_symbol(term_at(walk, other))) || is_field(term_at(walk, id)) ||
        is_field(term_at(walk, other))) {
      object->is_doubted = true;
      if (twin)
        twin->is_doubted = true;
      forget(walk->state, id);
      forget(walk->state, other);
    } else if (is_lost && is_symbol(term_at(walk, other))) {
      move_count(twin, object);
    } else {
      move_count(object, twin);
    }
  }
}

void retain(Walk *walk, Id id)
{
  Object *object = followed(walk, id);
  /* A borrow may be consumed first. */
  if (object && object->spare && !object->was_released)
    object->is_dead = false;
  use_object(walk, id);
  if (!followed(walk, id))
    return;
  confirm_repeated(walk);
  change_count(walk, id, EVENT_RETAINED, NULL);
}

void note_passed_on(Walk *walk, const Object *object)
{
  const Event *acquisition = newest_acquisition(object);
  if (acquisition && acquisition->kind == EVENT_RETAINED && birth_of(object)->kind == EVENT_LOADED)
    map_add(&walk->balanced, acquisition->instr);
}

/* Returns the object, unless it is not followed or is already dead. */
static Object *start_ending(Walk *walk, Id id, Fault fault)
{
  if (followed(walk, id) && followed(walk, id)->count <= 0)
    gather_count(walk, id, false);
  Object *object = followed(walk, id);
  if (!object)
    return NULL;
  if (object->is_doubted) {
    forget(walk->state, id);
    return NULL;
  }
  const Event *birth = birth_of(object), *acquisition = newest_acquisition(object);
  if (object->count <= 0 && birth && birth->field)
    map_add(&walk->unit->owning_fields, birth->field);
  if (fault == FAULT_RELEASED && acquisition && acquisition->instr)
    map_add(&walk->balanced, acquisition->instr);
  note_passed_on(walk, object);
  object->is_floating = false;
  if (object->is_dead)
    report_fault(walk, fault, id, current_location(walk));
  return followed(walk, id);
}

/* A holder that is freed releases its fields, so one that was given no reference cannot have been meant to lend it. */
static void keep_debts(Walk *walk, Id holder)
{
  for_each_cell (cell, walk->state) {
    const Object *held = cell->base == holder && cell->is_written ? followed(walk, cell->value) : NULL;
    if (held && held->count + held->spare < 0)
      remove_cell(walk->state, cell);
  }
}

void release(Walk *walk, Id id)
{
  Object *object = start_ending(walk, id, FAULT_RELEASED);
  if (!object)
    return;
  /* What a cell holds may be released just before the cell is overwritten. */
  if (object->count + object->spare + count_stores(walk->state, id) <= 0 && object->count >= 0) {
    report_fault(walk, FAULT_RELEASED, id, current_location(walk));
    return;
  }
  object->was_released |= object->count <= 0;
  change_count(walk, id, EVENT_RELEASED, NULL);
  if (followed(walk, id) && !has_lifeline(walk, id))
    keep_debts(walk, id);
  check_death(walk, id);
}

void consume(Walk *walk, Id id, Id holder)
{
  if (!start_ending(walk, id, FAULT_CONSUMED))
    return;
  if (holder)
    keep_alive(walk, id, holder);
  change_count(walk, id, EVENT_CONSUMED, NULL);
  check_death(walk, id);
}

bool sink(Walk *walk, Id id, Id holder)
{
  Object *object = followed(walk, id);
  if (!object || !object->is_floating) {
    if (object)
      object->was_sunk = term_at(walk, id)->is_input;
    return false;
  }
  keep_alive(walk, id, holder);
  consume(walk, id, NO_TERM);
  return true;
}

void charge_for_store(Walk *walk, Id id, const void *field)
{
  use_object(walk, id);
  if (followed(walk, id))
    change_count(walk, id, EVENT_STORED, field);
}

void give_back(Walk *walk, Id id)
{
  if (followed(walk, id))
    change_count(walk, id, EVENT_GIVEN_BACK, NULL);
}
