/* What a function is given on entry, and what it must have done by each `return`. */
#include "ownership/walk.h"

Range success_range(Success success, bool is_success)
{
  switch (success) {
  case SUCCESS_ZERO:
  case SUCCESS_NONZERO:
    return is_success == (success == SUCCESS_ZERO) ? range_at(0) : range_except(0);
  default: {
    int64_t least = success == SUCCESS_POSITIVE;
    return is_success ? range_between(least, INT64_MAX) : range_between(INT64_MIN, least - 1);
  }
  }
}

/* Null if the contract has none of these kinds on that parameter. */
static const Effect *effect_on(const Walk *walk, unsigned position, EffectKind first, EffectKind last)
{
  const Contract *contract = walk->subject->function->contract;
  for (unsigned i = 0; contract && i < contract->effects.count; i++) {
    const Effect *effect = &contract->effects.items[i];
    if (effect->argument == position && effect->kind >= first && effect->kind <= last)
      return effect;
  }
  return NULL;
}

static const Value *parameter_at(const Walk *walk, unsigned position)
{
  const Subject *subject = walk->subject;
  return subject->function->body->parameters.items[position - 1 + subject->traits.has_result_address];
}

static Id parameter_term(Walk *walk, unsigned position)
{
  const FunctionTraits *traits = &walk->subject->traits;
  const Shape *pointee = traits->pointees.items[position - 1];
  /* An inline function may be a checked cast. */
  bool is_generic = walk->is_inferring && traits->is_inline && !pointee && parameter_at(walk, position)->type == TY_PTR;
  if (!(is_refcounted_shape(pointee) || is_generic) || effect_on(walk, position, EFFECT_SINKS, EFFECT_ESCAPES))
    return unknown_term(walk->state, parameter_at(walk, position)->type);
  if (effect_on(walk, position, EFFECT_CONSUMES, EFFECT_CONSUMES))
    return create_object(walk, EVENT_CONSUMED_PARAMETER, OBJECT_MORTAL, 1);
  /* A helper may turn out to consume it. */
  Id id = create_object(walk, EVENT_PARAMETER, walk->is_inferring ? OBJECT_MORTAL : OBJECT_LENT, 0);
  term_at(walk, id)->object.spare = walk->is_inferring;
  return id;
}

void enter_function(Walk *walk)
{
  const Subject *subject = walk->subject;
  unsigned position = !subject->traits.has_result_address;
  for_each (parameter, subject->function->body->parameters) {
    bool is_declared = position && position <= subject->traits.pointees.count;
    Id id = is_declared ? parameter_term(walk, position) : unknown_term(walk->state, parameter->type);
    term_at(walk, id)->is_input = walk->is_inferring;
    const Shape *pointee = is_declared ? subject->traits.pointees.items[position - 1] : NULL;
    term_at(walk, id)->is_exposed = walk->is_inferring && subject->is_large && pointee && pointee->kind != SHAPE_SCALAR;
    bind_value(walk, parameter, id);
    position++;
  }
  /* Its callers cannot tell its outcomes apart by the fields that it tests. */
  walk->is_blurred = subject->is_large;
}

bool is_still_in_field(const State *state, Id id)
{
  for_each_cell (cell, state)
    if (cell->value == id && !cell->is_written && !cell->is_stale && !state->terms[cell->base].was_changed)
      return state->terms[cell->base].depth == 0;
  return false;
}

static int spare_to_give(const State *state, Id id)
{
  return is_still_in_field(state, id) ? 0 : state->terms[id].object.spare;
}

static void check_result(Walk *walk, Id id, Location location)
{
  const Contract *contract = walk->subject->function->contract;
  ResultKind promise = contract ? contract->result : RESULT_UNKNOWN;
  Object *object = &term_at(walk, id)->object;
  gather_count(walk, id, false);
  if (!is_followed(term_at(walk, id)))
    return;
  note_passed_on(walk, object);
  if (object->is_floating || object->may_float || object->is_doubted)
    promise = RESULT_UNKNOWN;
  if (promise == RESULT_OWNED && object->count + spare_to_give(walk->state, id) < 1)
    report_fault(walk, FAULT_RESULT_NOT_OWNED, id, location);
  else if (promise == RESULT_OWNED && object->count > 1)
    report_fault(walk, FAULT_RESULT_EXTRA, id, location);
  else if (promise == RESULT_BORROWED && object->count > 0)
    report_fault(walk, FAULT_RESULT_NOT_BORROWED, id, location);
  else if (object->count > 0 || promise == RESULT_OWNED)
    object->count--;
}

/* With no attribute, what is stored through a parameter may be a borrow, or be left dangling on a failure. */
static void check_out_parameter(Walk *walk, unsigned position, Location location)
{
  const Effect *effect = effect_on(walk, position, EFFECT_OUT_OWNED, EFFECT_OUT_OWNED);
  const Cell *cell = find_cell(walk->state, term_of(walk, parameter_at(walk, position)), 0);
  if (!cell || !cell->is_written || !is_followed(term_at(walk, cell->value)))
    return;
  Object *object = &term_at(walk, cell->value)->object;
  bool has_status = walk->subject->function->result_types.count;
  if (effect && object->count > 0)
    report_fault(walk, FAULT_OUT_EXTRA, cell->value, location);
  else if (object->count + (effect ? spare_to_give(walk->state, cell->value) : object->spare) >= 0)
    return;
  else if (effect && (effect->when == WHEN_ALWAYS || !object->is_dead))
    report_fault(walk, FAULT_OUT_NOT_OWNED, cell->value, location);
  else if (!object->is_dead || has_status)
    object->count++;
}

static void check_parameter(Walk *walk, unsigned position, bool is_success, Location location)
{
  const Shape *pointee = walk->subject->traits.pointees.items[position - 1];
  const Effect *effect = effect_on(walk, position, EFFECT_CONSUMES, EFFECT_CONSUMES);
  if (pointee && pointee->kind == SHAPE_SCALAR)
    check_out_parameter(walk, position, location);
  Id id = effect ? term_of(walk, parameter_at(walk, position)) : NO_TERM;
  if (!effect || !is_followed(term_at(walk, id)))
    return;
  Object *object = &term_at(walk, id)->object;
  bool must_consume = is_success || effect->when == WHEN_ALWAYS;
  if (must_consume && object->count > 0)
    report_fault(walk, FAULT_NOT_CONSUMED, id, location);
  else if (!must_consume && object->count == 0)
    report_fault(walk, FAULT_CONSUMED_ON_FAILURE, id, location);
  else if (!must_consume && object->count > 0)
    object->count--;
}

unsigned count_ways_of_return(const Walk *walk)
{
  const Function *function = walk->subject->function;
  if (function->contract && function->result_types.count)
    for_each (effect, function->contract->effects)
      if (effect.when == WHEN_SUCCESS)
        return 2;
  return 1;
}

void leave_function(Walk *walk, unsigned way)
{
  const Instr *instr = walk->step->instr;
  const Subject *subject = walk->subject;
  State *state = walk->state;
  state->returning = state->returning ? state->returning : subject->traits.end;
  Id result = instr->operands.count ? term_of(walk, operand_of(instr, 0)) : NO_TERM;
  if (count_ways_of_return(walk) > 1 &&
      !refine(state, result, success_range(subject->function->contract->success, !way)))
    return;
  if (is_followed(term_at(walk, result)) && term_at(walk, result)->object.is_dead)
    report_fault(walk, FAULT_USED, result, state->returning);
  if (walk->is_inferring) {
    add_outcome(walk, result);
    return;
  }
  const Shape *pointee = subject->traits.result;
  if (root_of(state, result) != result && !(pointee && pointee->kind == SHAPE_SCALAR))
    forget(state, result);
  check_result(walk, result, state->returning);
  for (unsigned position = 1; position <= subject->traits.pointees.count; position++)
    check_parameter(walk, position, !way, state->returning);
  /* The globals last, since they may be given the references of what equals them. */
  for (int is_last = 0; is_last < 2; is_last++)
    for_each_term (id, state)
      if (is_symbol(&state->terms[id]) == is_last)
        settle(walk, id);
  confirm_suspicions(walk, state->returning);
}
