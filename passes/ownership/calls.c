/* Calls of functions that have a contract, and of those of which nothing is known. */
#include "ownership/walk.h"

#include <string.h>

enum { WAY_SUCCESS, WAY_FAILURE };

static const Contract no_contract;

static const Contract *contract_of_call(const Step *call)
{
  const Function *callee = direct_callee(call->instr);
  return callee && callee->contract ? callee->contract : &no_contract;
}

/* NO_TERM unless it is a pointer. */
static Id argument(Walk *walk, unsigned position)
{
  const Value *value = argument_of(walk->step->instr, position);
  return value && value->type == TY_PTR ? term_of(walk, value) : NO_TERM;
}

static const Shape *declared_pointee(const Step *call, unsigned position)
{
  return position && position <= call->call.pointees.count ? call->call.pointees.items[position - 1] : NULL;
}

static bool has_effect(const Step *call, unsigned position, EffectKind first, EffectKind last)
{
  for_each (effect, call->effects)
    if (effect.argument == position && effect.kind >= first && effect.kind <= last)
      return true;
  return false;
}

/* Errors. */

bool names_an_error(const char *name)
{
  return name && (strstr(name, "err") || strstr(name, "status") || strstr(name, "fail") || strcmp(name, "rc") == 0);
}

/* The argument that is set if the call fails: as the contract says, or else the address of a local such as `error`. */
static unsigned error_position(const Step *call)
{
  const Contract *contract = contract_of_call(call);
  const Value *value = argument_of(call->instr, contract->error_argument);
  if (value)
    return value->constant ? NO_ARGUMENT : contract->error_argument;
  for (unsigned i = 1; contract->result == RESULT_OWNED && (value = argument_of(call->instr, i)); i++) {
    const Shape *pointee = declared_pointee(call, i);
    if (pointee && pointee->kind == SHAPE_SCALAR && !is_float(pointee->scalar) && names_an_error(value->name) &&
        !has_effect(call, i, EFFECT_BORROWS, EFFECT_OUT_BORROWED))
      return i;
  }
  return NO_ARGUMENT;
}

unsigned count_ways_of_call(const Step *call)
{
  return is_conditional(call) || error_position(call) ? 2 : 1;
}

static void set_error(Walk *walk, unsigned position, bool is_success)
{
  const Shape *pointee = declared_pointee(walk->step, position);
  if (!pointee || pointee->kind != SHAPE_SCALAR) {
    expose_memory(walk, argument(walk, position));
    return;
  }
  Id error = is_success ? constant_term(walk->state, 0) : unknown_term(walk->state, pointee->scalar);
  if (!is_success && refine(walk->state, error, range_except(0)) && error)
    term_at(walk, error)->opposes_zero = true;
  store_to(walk, argument(walk, position), error, (Place){pointee->scalar, HOLDS_OTHER, NULL});
}

static void fail_last_result(Walk *walk)
{
  Id last = NO_TERM;
  unsigned time = 0;
  for_each_term (id, walk->state) {
    const Event *birth = is_followed(term_at(walk, id)) ? birth_of(&term_at(walk, id)->object) : NULL;
    if (birth && birth->kind == EVENT_CREATED && birth->time > time)
      last = id, time = birth->time;
  }
  if (last && range_has(term_at(walk, last)->range, 0))
    refine(walk->state, last, range_at(0));
}

/* Arguments that the contract says nothing of. */

/* A model leaves out its library's private functions, which may be where a public one's argument is consumed. */
static bool may_be_taken(const Walk *walk, const Term *term)
{
  const Event *birth = birth_of(&term->object);
  return term->object.is_floating ||
         (walk->subject->traits.is_modelled && birth && birth->kind == EVENT_CONSUMED_PARAMETER);
}

/* A helper's caller may give it a release function to call. */
static bool may_be_disposed_of(const Walk *walk, const Term *term)
{
  const Instr *call = walk->step->instr;
  return term->is_input && operand_of(call, 0)->parameter_of == walk->subject->function->body && !call->results.count;
}

static void pass_plainly(Walk *walk, unsigned position, PassingKind passing)
{
  const Step *step = walk->step;
  const Function *callee = direct_callee(step->instr);
  const Contract *contract = contract_of_call(step);
  const Shape *pointee = declared_pointee(step, position);
  Id id = argument(walk, position), root = root_of(walk->state, id);
  const Term *term = term_at(walk, root);
  bool is_read_only = passing == PASS_CONST_POINTER || (callee && (callee->is_pure || callee->is_const));
  bool is_named = position == contract->result_argument || has_effect(step, position, EFFECT_BORROWS, EFFECT_ESCAPES);
  if (step->call.is_printer && position > step->call.pointees.count && root == id && !term->is_slot)
    return;
  if (!has_effect(step, position, EFFECT_RETAINS, EFFECT_CONSUMES) && (pointee || is_named || root != id))
    use_object(walk, id);
  if (!is_read_only && position != contract->result_argument &&
      !has_effect(step, position, EFFECT_RETAINS, EFFECT_RELEASES))
    expose_memory(walk, id);
  bool is_plain_member = root != id && (pointee ? pointee->kind != SHAPE_RECORD : callee && callee->is_library);
  bool is_borrowed = term->is_slot || !is_followed(term)
                         ? pointee || is_read_only || position > step->call.pointees.count
                     : root == id ? is_refcounted_shape(pointee) || (pointee && contract != &no_contract)
                                  : is_plain_member || is_read_only;
  if (!is_named && (!is_borrowed || (contract == &no_contract && !is_read_only &&
                                     (may_be_taken(walk, term) || may_be_disposed_of(walk, term)))))
    forget(walk->state, id);
}

/* Like `list_append(list, item)`, it may have put one argument in another. */
static void guess_keeper(Walk *walk)
{
  const Instr *call = walk->step->instr;
  const Shape *container = declared_pointee(walk->step, 1);
  if (!container || argument_of(call, 1) != operand_of(call, 1) || call->passing[1].kind != PASS_VALUE ||
      (call->results.count && result_of(call)->type == TY_PTR))
    return;
  for (unsigned i = 2; i < call->operands.count; i++)
    if (call->passing[i].kind == PASS_VALUE && declared_pointee(walk->step, i) != container &&
        container->kind != SHAPE_SCALAR)
      keep_alive(walk, argument(walk, i), argument(walk, 1));
}

static void pass_arguments(Walk *walk, unsigned error)
{
  const Instr *call = walk->step->instr;
  for (unsigned i = 1, position = 0; i < call->operands.count; i++) {
    PassingKind passing = call->passing ? call->passing[i].kind : PASS_VALUE;
    position += passing != PASS_RESULT;
    if (passing == PASS_RESULT || passing == PASS_AGGREGATE)
      expose_memory(walk, term_of(walk, operand_of(call, i)));
    else if (operand_of(call, i)->type == TY_PTR && position != error &&
             !has_effect(walk->step, position, EFFECT_CLEARS, EFFECT_OUT_BORROWED))
      pass_plainly(walk, position, passing);
  }
}

/* Results. */

static Id borrow_from(Walk *walk, Id holder)
{
  Id id = create_object(walk, EVENT_LENT, OBJECT_MORTAL, 0);
  keep_alive(walk, id, holder);
  return id;
}

static Id take_spare(Walk *walk)
{
  Id id = create_object(walk, EVENT_LENT, OBJECT_MORTAL, 0);
  if (is_followed(term_at(walk, id)))
    term_at(walk, id)->object.spare = 1;
  return id;
}

static bool repeats(const Instr *call, const Object *object)
{
  const Event *birth = birth_of(object);
  const Instr *earlier = birth && birth->kind == EVENT_LENT ? birth->instr : NULL;
  return earlier && earlier != call && earlier->op == OP_CALL && earlier->operands.count == call->operands.count &&
         memcmp(earlier->operands.items, call->operands.items, call->operands.count * sizeof(Value *)) == 0;
}

/* In `retain(get(list, 0)); return get(list, 0);` the two results are likely one object. */
static bool forget_earlier_borrow(Walk *walk)
{
  State *state = walk->state;
  bool is_found = false;
  for_each_term (id, state)
    if (is_followed(&state->terms[id]) && state->terms[id].object.count &&
        repeats(walk->step->instr, &state->terms[id].object))
      forget(state, id), is_found = true;
  for (unsigned i = state->suspicion_count; i-- > 0;)
    if (repeats(walk->step->instr, &state->suspicions[i].finding->object))
      state->suspicions[i] = state->suspicions[--state->suspicion_count], is_found = true;
  return is_found;
}

/* TERM_FREE unless the callee seems to give the same result for the same arguments. */
static unsigned repeatability(const Step *step)
{
  const Instr *call = step->instr;
  const Function *callee = direct_callee(call);
  if (!callee || call->operands.count > 3 || call->operands.count < 2 || !call->passing)
    return TERM_FREE;
  if (callee->is_const || (callee->contract && step->call.is_inline && !step->effects.count))
    return TERM_PROPERTY;
  bool has_pointer = false;
  for (unsigned i = 1; i < call->operands.count; i++) {
    if (operand_of(call, i)->type == TY_PTR && call->passing[i].kind != PASS_CONST_POINTER && !callee->is_pure)
      return TERM_FREE;
    has_pointer |= operand_of(call, i)->type == TY_PTR && !operand_of(call, i)->symbol;
  }
  return has_pointer && (callee->is_pure || result_of(call)->type != TY_PTR) ? TERM_QUERY : TERM_FREE;
}

static Id unknown_result(Walk *walk)
{
  const Instr *call = walk->step->instr;
  const Value *result = result_of(call);
  unsigned op = repeatability(walk->step);
  if (op == TERM_FREE || !walk->plan.is_relevant[value_index(&walk->plan, result)])
    return unknown_term(walk->state, result->type);
  Id second = call->operands.count > 2 ? term_of(walk, operand_of(call, 2)) : NO_TERM;
  return recall_term(walk->state, op, direct_callee(call), result->type, term_of(walk, operand_of(call, 1)), second);
}

static Place place_behind(const Step *call, unsigned position)
{
  const Shape *slot = declared_pointee(call, position);
  return (Place){TY_PTR, slot && slot->kind == SHAPE_SCALAR && !slot->element ? HOLDS_VOID_POINTER : HOLDS_OBJECT,
                 NULL};
}

static Id make_result(Walk *walk, const Contract *contract)
{
  const Instr *call = walk->step->instr;
  Id source = argument(walk, contract->result_argument);
  if (!call->results.count)
    return NO_TERM;
  if (is_zero(term_at(walk, argument(walk, contract->needed_argument))->range))
    return constant_term(walk->state, 0);
  const Shape *pointee = result_of(call)->pointee;
  bool is_counted =
      !pointee || pointee->is_refcounted || !walk->step->call.result || walk->step->call.result->is_refcounted;
  switch (result_of(call)->type == TY_PTR ? contract->result : RESULT_UNKNOWN) {
  case RESULT_OWNED:
  case RESULT_FLOATING:
    return is_counted ? create_object(walk, EVENT_CREATED, OBJECT_MORTAL, 1) : unknown_term(walk->state, TY_PTR);
  case RESULT_BORROWED:
    return is_counted && !forget_earlier_borrow(walk) ? borrow_from(walk, source) : unknown_term(walk->state, TY_PTR);
  case RESULT_SPARE:
    return take_spare(walk);
  case RESULT_ARGUMENT:
    return source ? source : unknown_term(walk->state, TY_PTR);
  case RESULT_STOLEN:
    return load_from(walk, source, place_behind(walk->step, contract->result_argument));
  case RESULT_NULL:
    return constant_term(walk->state, 0);
  default:
    return unknown_result(walk);
  }
}

/* Such a result as g_object_new's floats if it is used as a type that does. */
static void decide_floating(Walk *walk, const Contract *contract, Id result)
{
  Object *object = &term_at(walk, result)->object;
  const Shape *pointee = result_of(walk->step->instr)->pointee;
  if (contract->result == RESULT_OWNED || contract->result == RESULT_FLOATING) {
    object->is_floating = contract->result == RESULT_FLOATING;
    object->may_float = !object->is_floating && !walk->step->call.result;
  }
  if (object->may_float && object->count == 1 && pointee && walk->unit->host->describe_type(pointee).is_floating)
    object->is_floating = true, object->may_float = false;
}

/* Effects. */

static Id other_tracked_argument(Walk *walk, unsigned consumed)
{
  for (unsigned i = 1; argument_of(walk->step->instr, i); i++) {
    Id id = argument(walk, i);
    bool is_tracked = is_followed(term_at(walk, id)) || is_refcounted_shape(declared_pointee(walk->step, i));
    if (i != consumed && is_tracked && !is_zero(term_at(walk, id)->range) &&
        !has_effect(walk->step, i, EFFECT_RELEASES, EFFECT_CONSUMES))
      return id;
  }
  return NO_TERM;
}

static void adopt(Walk *walk, Id id, bool retains_others)
{
  Object *object = &term_at(walk, id)->object;
  if (!is_followed(term_at(walk, id)))
    return;
  if (object->is_floating)
    object->is_floating = false;
  else if (object->may_float || (!retains_others && object->count <= 0))
    forget(walk->state, id);
  else if (retains_others && !sink(walk, id, NO_TERM))
    retain(walk, id);
  object->may_float = false;
}

static void apply_to_object(Walk *walk, Effect effect, Id id, Id holder)
{
  switch (effect.when == WHEN_MAYBE && effect.kind != EFFECT_BORROWS && effect.kind != EFFECT_KEEPS ? EFFECT_ESCAPES
                                                                                                    : effect.kind) {
  case EFFECT_RETAINS:
    return retain(walk, id);
  case EFFECT_RELEASES:
    return release(walk, id);
  case EFFECT_CONSUMES:
    if (effect.holder && !holder)
      keep_alive(walk, id, NO_TERM);
    return consume(walk, id, effect.holder ? holder : other_tracked_argument(walk, effect.argument));
  case EFFECT_SINKS:
    if (term_at(walk, id)->object.may_float)
      return forget(walk->state, id);
    if (sink(walk, id, holder))
      return;
    return keep_alive(walk, id, holder);
  case EFFECT_KEEPS:
    return keep_alive(walk, id, holder);
  case EFFECT_ADOPTS:
  case EFFECT_SETTLES:
    return adopt(walk, id, effect.kind == EFFECT_ADOPTS);
  case EFFECT_ESCAPES:
    return forget(walk->state, id);
  default:
    return;
  }
}

/* Only its type tells what a variadic argument is for. */
static bool points_to_object(const Value *address)
{
  const Shape *shape = defined_by(address, OP_SLOT) ? address->definition->shape
                       : address->symbol            ? address->symbol->shape
                                                    : address->pointee;
  while (shape && shape->kind != SHAPE_SCALAR)
    shape = shape->kind == SHAPE_ARRAY ? shape->element : shape->fields.count ? shape->fields.items[0].shape : NULL;
  return shape && is_refcounted_shape(shape->element);
}

static void apply_to_pointer(Walk *walk, Effect effect, Id address, Id holder)
{
  Place place = place_behind(walk->step, effect.argument);
  if (is_zero(term_at(walk, address)->range))
    return;
  if (effect.argument > walk->step->call.pointees.count &&
      !points_to_object(argument_of(walk->step->instr, effect.argument))) {
    expose_memory(walk, address);
    return;
  }
  Id old = effect.kind == EFFECT_CLEARS || effect.when == WHEN_MAYBE ? load_from(walk, address, place) : NO_TERM;
  if (effect.when == WHEN_MAYBE && (effect.kind != EFFECT_OUT_BORROWED || term_at(walk, old)->object.count)) {
    forget(walk->state, old);
    store_to(walk, address, unknown_term(walk->state, TY_PTR), place);
    return;
  }
  if (effect.kind == EFFECT_CLEARS)
    release(walk, old);
  Id value = effect.kind == EFFECT_OUT_OWNED      ? create_object(walk, EVENT_CREATED, OBJECT_MORTAL, 1)
             : effect.kind == EFFECT_OUT_BORROWED ? borrow_from(walk, holder)
                                                  : constant_term(walk->state, 0);
  /* A borrow that is parsed into a field may never be meant to stay there. */
  if (effect.kind == EFFECT_OUT_BORROWED && is_followed(term_at(walk, value)) &&
      !term_at(walk, root_of(walk->state, address))->is_slot)
    term_at(walk, value)->object.spare = 1;
  store_to(walk, address, value, place);
}

static void apply_effects(Walk *walk, Id result, bool is_success)
{
  for_each (effect, walk->step->effects) {
    Id id = argument(walk, effect.argument),
       holder = effect.holder == THE_RESULT ? result : argument(walk, effect.holder);
    if (id == NO_TERM || (effect.when == WHEN_SUCCESS && !is_success))
      continue;
    if (effect.kind >= EFFECT_CLEARS)
      apply_to_pointer(walk, effect, id, holder);
    else if (root_of(walk->state, id) != id && effect.kind != EFFECT_BORROWS)
      forget(walk->state, id);
    else
      apply_to_object(walk, effect, id, holder);
  }
}

static bool narrow_result(Walk *walk, const Contract *contract, Id result, bool is_success)
{
  bool is_pointer = term_at(walk, result)->type == TY_PTR;
  if (contract->tells_failure) {
    if (!is_success)
      fail_last_result(walk);
    return refine(walk->state, result, is_success ? range_at(0) : range_except(0));
  }
  /* A null result with no error may be a success, as at the end of a sequence. */
  if (is_pointer && !is_conditional(walk->step))
    return is_success || refine(walk->state, result, range_at(0));
  Range range = success_range(contract->success, is_success);
  if (result && !is_pointer && !range_has(range, 0))
    term_at(walk, result)->opposes_zero = true;
  return refine(walk->state, result, range);
}

bool run_call(Walk *walk, unsigned way)
{
  const Step *step = walk->step;
  const Function *callee = direct_callee(step->instr);
  const Contract *contract = contract_of_call(step);
  unsigned error = error_position(step);
  bool is_success = way == WAY_SUCCESS;
  pass_arguments(walk, error);
  if (contract == &no_contract && step->instr->passing && step->instr->operands.count > 2)
    guess_keeper(walk);
  if (!(callee && (callee->is_pure || callee->is_const)) && !has_effect(step, 1, EFFECT_RETAINS, EFFECT_RELEASES))
    expose_shared(walk, !callee || (callee->can_lift && !step->call.is_inline));
  Id result = make_result(walk, contract);
  if (result && is_followed(term_at(walk, result)))
    decide_floating(walk, contract, result);
  if (contract->is_never_null)
    refine(walk->state, result, range_except(0));
  if (count_ways_of_call(step) > 1 && !narrow_result(walk, contract, result, is_success))
    return false;
  apply_effects(walk, result, is_success);
  if (error)
    set_error(walk, error, is_success);
  if (step->instr->results.count)
    bind_value(walk, result_of(step->instr), result);
  return true;
}

void run_opaque(Walk *walk)
{
  const Instr *instr = walk->step->instr;
  for_each (operand, instr->operands)
    if (operand->type == TY_PTR) {
      expose_memory(walk, term_of(walk, operand));
      forget(walk->state, term_of(walk, operand));
    }
  if (!instr->is_contained)
    expose_shared(walk, true);
  for_each (result, instr->results)
    bind_value(walk, result, unknown_term(walk->state, result->type));
}
