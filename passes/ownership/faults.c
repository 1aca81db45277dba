/* Turns wrong counts into findings, one for each cause. */
#include "ownership/walk.h"

static const Event *newest_ending(const Object *object)
{
  const Event *event = object->history;
  while (event && event->kind != EVENT_RELEASED && event->kind != EVENT_CONSUMED && event->kind != EVENT_STORED &&
         event->kind != EVENT_HOLDER_DIED)
    event = event->previous;
  return event;
}

static const void *cause_of(const Walk *walk, Fault fault, const Term *term)
{
  const Object *object = &term->object;
  const Event *event =
      fault == FAULT_USED || (term->identity && fault != FAULT_LEAK) ? newest_ending(object) : birth_of(object);
  if (fault == FAULT_LEAK && newest_acquisition(object) && newest_acquisition(object)->kind == EVENT_RETAINED)
    event = newest_acquisition(object);
  if (!event)
    return walk->step ? (const void *)walk->step : walk;
  return event->instr ? (const void *)event->instr : birth_of(object);
}

static Finding make_finding(const Walk *walk, Fault fault, Id id, Location location)
{
  const Term *term = term_at(walk, id);
  return (Finding){fault, cause_of(walk, fault, term), location,

                   .object = term->object, .turns = walk->state->turns};
}

/* Of one cause's findings it keeps the same, whatever the order of the walk. */
static void record(Walk *walk, Finding finding)
{
  for (Finding *known = walk->findings.items; known < walk->findings.items + walk->findings.count; known++) {
    if (known->cause != finding.cause || warning_for(known->fault) != warning_for(finding.fault))
      continue;
    if (!known->field != !finding.field           ? !finding.field
        : known->is_precise != finding.is_precise ? finding.is_precise
                                                  : finding.location < known->location)
      *known = finding;
    return;
  }
  list_push(&walk->arena, walk->findings, finding);
}

void report_fault(Walk *walk, Fault fault, Id id, Location location)
{
  record(walk, make_finding(walk, fault, id, location));
  forget(walk->state, id);
}

/* Suspicions. */

static void suspect(Walk *walk, Finding finding)
{
  State *state = walk->state;
  for (unsigned i = 0; i < state->suspicion_count; i++)
    if (state->suspicions[i].finding->cause == finding.cause)
      return;
  if (state->suspicion_count == SUSPICION_LIMIT)
    return;
  Finding *kept = arena_new(&walk->arena, Finding);
  *kept = finding;
  state->suspicions[state->suspicion_count++] = (Suspicion){.finding = kept};
}

/* Of another object to this one's variable, in the current segment; or zero. */
static Location find_assignment(const Walk *walk, Id id)
{
  const Object *object = &term_at(walk, id)->object;
  Location location = 0;
  for (const Step *step = walk->segment->steps.items; step <= walk->step; step++)
    for_each (result, step->instr->results)
      if (result->name == object->name && step->instr->op == OP_CALL)
        location = walk->values[value_index(&walk->plan, result)] == id ? 0 : step->instr->location;
  return location;
}

static void suspect_leak(Walk *walk, Id id)
{
  Finding finding = make_finding(walk, FAULT_LEAK, id, 0);
  const Event *last = finding.object.history;
  if (last && last->time >= walk->segment_time && (last->kind == EVENT_GIVEN_BACK || last->kind == EVENT_OVERWRITTEN))
    finding.location = last->instr->location;
  else if (walk->segment && finding.object.name)
    finding.location = find_assignment(walk, id);
  finding.is_precise = finding.location;
  suspect(walk, finding);
}

const Event *newest_store(const Object *object)
{
  int balance = 0;
  for (const Event *event = object->history; event; event = event->previous)
    if ((balance += (event->kind == EVENT_STORED) - (event->kind == EVENT_GIVEN_BACK)) > 0)
      return event;
  return NULL;
}

/* The last ending that is not a store which was given back. */
static const Event *newest_debt(const Object *object)
{
  const Event *store = newest_store(object);
  for (const Event *event = object->history; event; event = event->previous)
    if (event == store || event->kind == EVENT_RELEASED || event->kind == EVENT_CONSUMED)
      return event;
  return NULL;
}

static void suspect_debt(Walk *walk, Id id)
{
  const Object *object = &term_at(walk, id)->object;
  const Event *debt = newest_debt(object), *store = newest_store(object);
  /* Copies of a pointer that was loaded may well be weak ones. */
  if (!debt || (store && object->spare && !object->was_released))
    return;
  Fault fault = debt == store ? FAULT_STORED : debt->kind == EVENT_RELEASED ? FAULT_RELEASED : FAULT_CONSUMED;
  Finding finding = make_finding(walk, fault, id, debt->instr->location);
  finding.is_precise = true;
  finding.field = store ? store->field : NULL;
  suspect(walk, finding);
}

void settle(Walk *walk, Id id)
{
  const Term *term = term_at(walk, id);
  if (is_followed(term) && term->object.count)
    gather_count(walk, id, true);
  if (!is_followed(term) || term->object.is_doubted)
    return;
  const Event *store = newest_store(&term->object);
  if (term->object.count == 0 && store && store->field)
    map_add(&walk->unit->owning_fields, store->field);
  if (term->object.count > 0)
    suspect_leak(walk, id);
  else if (term->object.count + term->object.spare < 0)
    suspect_debt(walk, id);
}

static void confirm(Walk *walk, const Suspicion *suspicion, Location location, bool is_precise)
{
  Finding finding = *suspicion->finding;
  if (!finding.is_precise) {
    finding.location = suspicion->returning ? suspicion->returning : location;
    finding.is_precise = is_precise;
    finding.turns = suspicion->returning ? suspicion->turns : walk->state->turns;
  }
  record(walk, finding);
}

void confirm_suspicions(Walk *walk, Location location)
{
  for (unsigned i = 0; i < walk->state->suspicion_count; i++)
    confirm(walk, &walk->state->suspicions[i], location, false);
  walk->state->suspicion_count = 0;
}

void confirm_repeated(Walk *walk)
{
  State *state = walk->state;
  const Instr *instr = walk->step->instr;
  for (Suspicion *old = state->suspicions; old < state->suspicions + state->suspicion_count; old++)
    if (old->finding->cause == instr && old->finding->fault == FAULT_LEAK) {
      confirm(walk, old, old->lost ? old->lost : instr->location, true);
      *old = state->suspicions[--state->suspicion_count];
      return;
    }
}
