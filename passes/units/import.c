/* A call of another unit's function becomes a call of its entry point.

   A derivative that the user asked for names the entry points that it needs, so the link fails without them. An entry
   point is made whether or not anyone wants it, so it names others weakly, and tests them at run time. */
#include "units/units.h"

#include "analysis/loans.h"
#include "checkpoint/checkpoint.h"
#include "ir/clone.h"
#include "linear/sharing.h"
#include "units/callbacks.h"

static Function *entry_for(const Linearizer *linearizer, const Rules *rules)
{
  return linearizer->derivation->is_adjoint ? rules->forward : rules->tangent;
}

static Value *is_null(Builder *builder, const Function *entry)
{
  return build_binary(builder, OP_EQ, entry->symbol->address, const_int(builder->module, TY_PTR, 0));
}

static Value *pointer_called(const Linearizer *linearizer, const Instr *call)
{
  return primal_of_value(linearizer, list_last(call->operands));
}

static Value *is_missing(Linearizer *linearizer, const Instr *call)
{
  return is_dispatched(call) ? is_callback_missing(&linearizer->builder, call, pointer_called(linearizer, call))
                             : is_null(&linearizer->builder, entry_for(linearizer, rules_of(call)));
}

static Value *why_missing(const Linearizer *linearizer, Builder *builder, const Instr *call)
{
  if (is_dispatched(call))
    return explain_missing_callback(builder, call, pointer_called(linearizer, call),
                                    stop_message(linearizer, "a callback has no derivative for this call; build the "
                                                             "file that takes its address with 'import' or 'export'"));
  Function *callee = direct_callee(call), *refusal = declare_refusal(callee, callee->rules);
  Builder present = builder_in(builder, build_if(builder, is_null(builder, refusal))->blocks[1]);
  build_call(&present, refusal, 0, NULL)->writes = call->writes;
  const char *message = arena_printf(&builder->module->arena,
                                     "'%s' has no derivative for parameters %s; build its file with the plugin, and "
                                     "with 'export' or the same 'differentiable'",
                                     callee->symbol->name, listing_of(callee, callee->rules));
  return new_string(builder->module, message);
}

static void explain_absence(const Linearizer *linearizer, Builder *builder, const Instr *call, Value *is_fatal)
{
  Instr *branch = build_if(builder, is_fatal);
  branch->is_unlikely = true;
  Builder arm = builder_in(builder, branch->blocks[0]);
  call_runtime(&arm, RT_STOP, why_missing(linearizer, &arm, call));
  branch->blocks[0]->last->op = OP_UNREACHABLE;
}

/* The user's shadow may hold anything at an integer field, which a callee that sees `void *` would take for a float.
   The first field may stand for the whole struct. */
static bool hides_users_integers(const Linearizer *linearizer, const Instr *call, unsigned operand)
{
  const Activity *activity = linearizer->activity;
  TargetList targets = targets_of(activity->points_to, operand_of(call, operand));
  for_each (target, targets) {
    const Shape *shape = is_behind_parameter(target.object) ? target.object->shape : NULL;
    unsigned types = shape ? contents_at(shape, place_of_size(target.place, 1)).types : 0;
    if (!types || (types & ~INTEGER_TYPES) || target.place.run.offset <= 0)
      return false;
  }
  const Shape *pointee = operand_of(call, operand)->pointee;
  return targets.count && !activity->program->is_exported && !rules_of(call)->pointees[operand - 1] &&
         !(pointee && pointee->kind == SHAPE_RECORD);
}

static Value *companion_of(Linearizer *linearizer, const Instr *call, unsigned operand)
{
  Value *argument = operand_of(call, operand);
  if (argument->type != TY_PTR)
    return tangent_or_zero(linearizer, argument);
  return hides_users_integers(linearizer, call, operand) ? const_int(linearizer->builder.module, TY_PTR, 0)
                                                         : pack_located_shadow(linearizer, argument);
}

/* Until the sweeps have run, a forward half has the tangent's signature, and so goes by its name. */
static Instr *call_entry(Linearizer *linearizer, const Instr *call)
{
  Builder *builder = &linearizer->builder;
  const Rules *rules = rules_of(call);
  ValueList arguments = {0};
  list_push(&builder->module->arena, arguments, linearizer->context);
  for (unsigned i = 1; i < call->operands.count; i++) {
    Value *argument = operand_of(call, i);
    list_push(&builder->module->arena, arguments, primal_of_value(linearizer, argument));
    if (is_listed_operand(call, i))
      list_push(&builder->module->arena, arguments, companion_of(linearizer, call, i));
  }
  unsigned during = (feeding_of(linearizer->activity, call) ? 0 : IS_QUIET) |
                    (is_repeated_import(linearizer->derivation, call) ? IS_REPEATED : 0);
  if (is_exposed_varied(linearizer->activity, call))
    set_flags(linearizer, builder, LEAKED_TO_CODE, true);
  if (linearizer->activity->program->is_solitary)
    set_flags(linearizer, builder, IS_SOLITARY, true);
  set_flags(linearizer, builder, during, true);
  Instr *copy = build_call(builder, rules->tangent, arguments.count, arguments.items);
  copy->writes = writes_with_shadows(builder->module, call->writes);
  if (copy->results.count > 1 && is_float(result_of(copy)->type))
    as_tangent(linearizer, copy->results.items[1]);
  keep_lent_numbers(linearizer, call, copy);
  set_flags(linearizer, builder, during, false);
  return copy;
}

/* The function itself will do if it is given no derivative, and no unit has one in its statics. */
static ValueList call_if_present(Linearizer *linearizer, const Instr *call)
{
  Builder outer = linearizer->builder;
  if (!linearizer->activity->program->is_exported && rules_of(call)->result == RESULT_POINTS_TO_FLOAT)
    wish_for_entry_points(direct_callee(call));
  Instr *branch = build_if(&outer, is_missing(linearizer, call));
  Builder arm = builder_in(&outer, branch->blocks[0]);
  explain_absence(linearizer, &arm, call, has_flags(linearizer, &arm, HAS_STATE | IS_REPEATED));
  const Instr *plain = clone_instr(&arm, &linearizer->values, call);
  linearizer->builder = builder_in(&outer, branch->blocks[1]);
  const Instr *derived = call_entry(linearizer, call);
  linearizer->builder = outer;
  for (unsigned i = 0; i < derived->results.count && call->results.count; i++) {
    Value *result = derived->results.items[i];
    add_if_result(outer.module, branch, i ? const_int(outer.module, result->type, 0) : result_of(plain), result)
        ->is_linear = result->is_linear;
  }
  return branch->results;
}

static ValueList call_required(Linearizer *linearizer, const Instr *call)
{
  const Rules *rules = rules_of(call);
  Function *entry = entry_for(linearizer, rules);
  if (linearizer->activity->program->is_exported || is_dispatched(call)) {
    explain_absence(linearizer, &linearizer->builder, call, is_missing(linearizer, call));
  } else {
    entry->symbol->is_weak = false;
    rules->pullback->symbol->is_weak &= entry != rules->forward;
  }
  return call_entry(linearizer, call)->results;
}

void linearize_import(Linearizer *linearizer, const Instr *call)
{
  const Activity *activity = linearizer->activity;
  bool is_needed = feeding_of(activity, call) == FED_BY_ARGUMENTS || lends_listed_memory(activity, call) ||
                   is_repeated_import(linearizer->derivation, call);
  ValueList results = (is_needed ? call_required : call_if_present)(linearizer, call);
  if (!call->results.count)
    return;
  const Value *result = result_of(call);
  map_put(&linearizer->values, result, describe_as(results.items[0], result));
  if (results.count > 1 && result->type == TY_PTR)
    set_shadow(linearizer, result, unpack_shadow(linearizer, result, results.items[1]));
  else if (is_active(activity, result))
    map_put(&linearizer->tangents, result, results.items[1]);
}

/* Stands for the sweep that the other unit made. */
static Sweep *imported_sweep(Arena *arena, const Function *primal, const Rules *rules)
{
  bool *parameters = arena_array(arena, bool, rules->tangent->parameter_types.count);
  bool *results = arena_array(arena, bool, 2), *next = parameters + 1;
  for_each (type, primal->parameter_types) {
    next++;
    if (has_companion(rules->roles[type_at], rules->result))
      *next++ = type != TY_PTR;
  }
  results[1] = rules->pullback->parameter_types.count > 1;
  Sweep *sweep = arena_new(arena, Sweep);
  *sweep = (Sweep){.forward = rules->forward,
                   .reverse = rules->pullback,
                   .linear_parameters = parameters,
                   .linear_results = results,
                   .result_count = rules->tangent->result_types.count};
  return sweep;
}

void add_imported_sweeps(Reversal *reversal, const Function *function)
{
  for_each_nested (instr, function->body) {
    const Rules *rules = rules_behind(instr);
    if (rules && !map_get(&reversal->callees, rules->tangent))
      map_put(&reversal->callees, rules->tangent, imported_sweep(reversal->arena, rules->tangent->model, rules));
  }
}

void call_forward_halves(const Function *function)
{
  for_each_nested (instr, function->body)
    if (rules_behind(instr))
      instr->operands.items[0] = rules_behind(instr)->forward->symbol->address;
}
