/* The side of a callback that calls it. The call stands for an imported function, whose entry points are made here:
   they find the real ones and pass the arguments on. */
#include "units/callbacks.h"

#include "analysis/loans.h"
#include "carried/carried.h"
#include "ir/clone.h"
#include "ir/contract.h"
#include "runtime/runtime.h"

#include "../../support/callbacks.h"

#include <stddef.h>

static InstrList indirect_calls(const Program *program)
{
  InstrList calls = {0};
  for_each (procedure, program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (instr->op == OP_CALL && !direct_callee(instr) && instr->passing)
        list_push(program->arena, calls, instr);
  return calls;
}

bool has_indirect_calls(const Program *program)
{
  return indirect_calls(program).count > 0;
}

bool is_dispatched(const Instr *call)
{
  return is_imported_call(call) && !direct_callee(call)->symbol->origin;
}

static bool needs_no_shadow(const Shape *pointee)
{
  return pointee && (pointee->is_function || (pointee->kind == SHAPE_SCALAR && pointee->scalar < TY_PTR));
}

/* What a pointer is declared to point to is only evidence, so it counts as a pointer to void, or to bytes. */
static Rules *rules_for(Arena *arena, const Instr *call, TypeList results)
{
  unsigned count = call->operands.count;
  ParameterRole *roles = arena_array(arena, ParameterRole, count);
  const Shape **pointees = arena_array(arena, const Shape *, count);
  bool *points_to_const = arena_array(arena, bool, count);
  for_each (operand, call->operands) {
    unsigned i = (operand_at + count - 1) % count;
    Passing passing = call->passing[operand_at];
    roles[i] = callback_role(operand->type, passing.kind, passing.shape);
    pointees[i] = is_by_value(roles[i]) ? passing.shape : NULL;
    points_to_const[i] = !operand_at || passing.kind == PASS_CONST_POINTER || passing.kind == PASS_AGGREGATE;
    if (roles[i] == ROLE_LISTED && operand->type == TY_PTR && (!operand_at || needs_no_shadow(operand->pointee))) {
      roles[i] = ROLE_CONSTANT;
      pointees[i] = scalar_shape(TY_U8);
    }
  }
  Rules *rules = arena_new(arena, Rules);
  *rules = (Rules){roles, pointees, points_to_const, .is_imported = true,
                   .result = callback_result(results, roles[0] == ROLE_RESULT ? pointees[0] : NULL)};
  return rules;
}

static Builder begin_body(Function *function)
{
  function->body = new_block(function->module, NULL);
  for_each (type, function->parameter_types)
    add_parameter(function->module, function->body, type);
  return (Builder){.module = function->module, .block = function->body, .location = function->location};
}

static Instr *call_table(Builder *builder, const char *name, const Function *stand_in, Value *pointer, Value *more)
{
  static const Writes nothing = {.always_returns = true};
  Value *signature = callback_signature(stand_in, stand_in->rules, stand_in->parameter_types.count - 1);
  Value *arguments[] = {callback_table(builder->module), pointer, signature, more};
  Instr *call = build_call(builder, carried_function(builder->module, name), countof(arguments) - !more, arguments);
  call->writes = &nothing;
  return call;
}

Value *is_callback_missing(Builder *builder, const Instr *call, Value *pointer)
{
  Value *found = result_of(call_table(builder, "find_callback", direct_callee(call), pointer, NULL));
  return build_binary(builder, OP_EQ, found, const_int(builder->module, TY_PTR, 0));
}

Value *explain_missing_callback(Builder *builder, const Instr *call, Value *pointer, Value *otherwise)
{
  return result_of(call_table(builder, "explain_callback", direct_callee(call), pointer, otherwise));
}

static Value *load_pointer(Builder *builder, Value *base, int64_t offset)
{
  return build_load(builder, TY_PTR, build_offset_by(builder, base, offset));
}

static Instr *call_like(Builder *builder, const Function *entry, Value *pointer, ValueList arguments)
{
  Instr *call = build_op(builder, OP_CALL, pointer);
  for_each (argument, arguments)
    add_operand(builder->module, call, argument);
  for_each (type, entry->result_types)
    add_result(builder->module, call, type);
  return call;
}

/* A pointer that is not listed here gets a null shadow. */
static ValueList passed_on(const Function *stand_in, const Function *entry)
{
  Module *module = entry->module;
  const Rules *rules = stand_in->rules;
  Value *const *next = entry->body->parameters.items;
  ValueList arguments = {0};
  list_push(&module->arena, arguments, *next++);
  for (unsigned i = 0; i + 1 < stand_in->parameter_types.count; i++) {
    bool is_pointer = stand_in->parameter_types.items[i] == TY_PTR;
    list_push(&module->arena, arguments, *next++);
    if (has_companion(rules->roles[i], rules->result) && (is_pointer || entry == rules->tangent))
      list_push(&module->arena, arguments, *next++);
    else if (rules->roles[i] == ROLE_CONSTANT && is_pointer)
      list_push(&module->arena, arguments, const_int(module, TY_PTR, 0));
  }
  return arguments;
}

/* The forward half's record is the callback's own, and its reverse half. */
enum { INNER_RECORD = 0, REVERSE_HALF = 8 };

static void define_entry(const Function *stand_in, Function *entry)
{
  Builder builder = begin_body(entry);
  ValueList parameters = entry->body->parameters;
  bool is_tangent = entry == stand_in->rules->tangent;
  Value *found = result_of(call_table(&builder, "find_callback", stand_in, list_last(parameters), NULL));
  Value *code = load_pointer(&builder, found, is_tangent ? offsetof(Callback, tangent) : offsetof(Callback, forward));
  const Instr *call = call_like(&builder, entry, code, passed_on(stand_in, entry));
  Value *record = NULL;
  if (!is_tangent) {
    record = result_of(call_runtime(&builder, RT_RESERVE, parameters.items[0], build_i64(&builder, TAPE_ALIGNMENT)));
    build_store(&builder, build_offset_by(&builder, record, INNER_RECORD), list_last(call->results));
    build_store(&builder, build_offset_by(&builder, record, REVERSE_HALF),
                load_pointer(&builder, found, offsetof(Callback, reverse)));
  }
  Instr *leave = build_instr(&builder, OP_RETURN, call->results.count, call->results.items);
  if (record)
    list_last(leave->operands) = record;
}

static void define_reverse(Function *reverse)
{
  Builder builder = begin_body(reverse);
  Contract *contract = arena_new(&reverse->module->arena, Contract);
  *contract = *reverse->contract;
  contract->is_unchecked = true;
  reverse->contract = contract;
  Value *record = reverse->body->parameters.items[0], *code = load_pointer(&builder, record, REVERSE_HALF);
  Value *inner = load_pointer(&builder, record, INNER_RECORD);
  Instr *call = call_like(&builder, reverse, code, reverse->body->parameters);
  call->operands.items[1] = inner;
  build_instr(&builder, OP_RETURN, call->results.count, call->results.items);
}

static void define_plain(Function *stand_in, const Instr *call)
{
  Builder builder = begin_body(stand_in);
  ValueList parameters = stand_in->body->parameters;
  Instr *copy = clone_attributes(&builder, call);
  for (unsigned i = 0; i < parameters.count; i++)
    add_operand(builder.module, copy, parameters.items[(i + parameters.count - 1) % parameters.count]);
  for_each (type, stand_in->result_types)
    add_result(builder.module, copy, type);
  build_instr(&builder, OP_RETURN, copy->results.count, copy->results.items);
}

static void dispatch(Module *module, Instr *call)
{
  Function *stand_in = new_function(module, arena_printf(&module->arena, "callback.%u", module->symbols.count), NULL);
  ValueList operands = {0};
  list_push(&module->arena, operands, stand_in->symbol->address);
  for (unsigned i = 1; i <= call->operands.count; i++) {
    list_push(&module->arena, operands, operand_of(call, i % call->operands.count));
    list_push(&module->arena, stand_in->parameter_types, list_last(operands)->type);
  }
  for_each (result, call->results)
    list_push(&module->arena, stand_in->result_types, result->type);
  Rules *rules = rules_for(&module->arena, call, stand_in->result_types);
  stand_in->rules = rules;
  stand_in->location = call->location;
  define_plain(stand_in, call);
  declare_entry_points(stand_in, rules);
  define_entry(stand_in, rules->tangent);
  define_entry(stand_in, rules->forward);
  define_reverse(rules->pullback);
  call->operands = operands;
  call->origin = NULL;
  call->passing = NULL;
}

static bool is_open_ended(const Program *program, const Object *object)
{
  if (may_be_extended_elsewhere(program, object) && !object->shape->holds_float)
    return true;
  return object->kind == OBJECT_LISTED && object->shape && (program->is_exported || !is_behind_parameter(object)) &&
         (may_hide_floats(program, object) || leads_to_plain_struct(&(Map){.arena = program->arena}, object->shape));
}

/* Such as a logger, whose file may lack the plugin. */
static bool only_observes(const Instr *call)
{
  for_each (result, call->results)
    if (!is_integer(result->type) && result->type != TY_BOOL)
      return false;
  for (unsigned i = 1; i < call->operands.count; i++)
    if (operand_of(call, i)->type == TY_PTR && call->passing[i].kind != PASS_CONST_POINTER)
      return false;
  return true;
}

/* The callee may read or write floats that this unit never sees, so the call would pass as unknown code. */
static bool lends_unseen_floats(const PointsTo *points_to, const Instr *call)
{
  for (unsigned i = 1; i < call->operands.count; i++) {
    TargetList targets = targets_of(points_to, operand_of(call, i));
    for_each (target, targets) {
      if (may_be_extended_elsewhere(points_to->program, target.object) && !target.object->shape->may_reach_float)
        return true;
      LoanList loans = only_observes(call) ? (LoanList){0} : loans_of_object(points_to, target.object);
      for_each (loan, loans)
        if (is_open_ended(points_to->program, loan.target.object))
          return true;
    }
  }
  return false;
}

void dispatch_indirect_calls(Program *program, bool takes_all)
{
  InstrList calls = is_modular(program) ? indirect_calls(program) : (InstrList){0};
  if (!calls.count)
    return;
  const PointsTo *points_to = takes_all ? NULL : find_points_to(program);
  for_each (call, calls)
    if (takes_all || lends_unseen_floats(points_to, call))
      dispatch(program->module, call);
  gather_callees(program);
}
