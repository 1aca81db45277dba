#include "rules/wrapper.h"

#include "ir/clone.h"
#include "runtime/runtime.h"

Wrapper begin_wrapper(Builder *outer, const Function *model, const char *suffix)
{
  Function *function = new_variant(model, suffix);
  function->body = new_block(outer->module, NULL);
  function->is_inline = function->is_settled = true;
  return (Wrapper){outer, builder_in(outer, function->body), function, {0}, {0}};
}

Value *add_seed(Wrapper *wrapper, Type type)
{
  return add_parameter(wrapper->builder.module, wrapper->function->body, type);
}

Value *pass_in(Wrapper *wrapper, Value *value)
{
  if (!defining_block(value))
    return value;
  list_push(&wrapper->builder.module->arena, wrapper->arguments, value);
  Value *parameter = add_parameter(wrapper->builder.module, wrapper->function->body, value->type);
  parameter->pointee = value->pointee;
  return parameter;
}

void pass_out(Wrapper *wrapper, Value *value)
{
  list_push(&wrapper->builder.module->arena, wrapper->results, value);
}

Instr *call_wrapper(Wrapper *wrapper, const Writes *writes)
{
  TypeList types = {0};
  for_each (result, wrapper->results)
    list_push(&wrapper->builder.module->arena, types, result->type);
  build_instr(&wrapper->builder, OP_RETURN, wrapper->results.count, wrapper->results.items);
  set_signature(wrapper->function, types);
  expand_stops(wrapper->function);
  Instr *call = build_call(wrapper->outer, wrapper->function, wrapper->arguments.count, wrapper->arguments.items);
  call->writes = writes;
  for_each (result, call->results)
    result->pointee = wrapper->results.items[result_at]->pointee;
  return call;
}

Instr *call_in_reverse(Wrapper *wrapper, ValueList tangents, const Writes *writes)
{
  Module *module = wrapper->builder.module;
  Instr *call = call_wrapper(wrapper, writes);
  call->is_linear = true;
  call->results.count = 0;
  for_each (tangent, tangents)
    add_operand(module, call, tangent);
  TypeList types = wrapper->function->parameter_types;
  for (unsigned i = 0; i < types.count - wrapper->arguments.count; i++)
    add_result(module, call, types.items[i])->is_linear = true;
  return call;
}

unsigned alignment_for(const Shape *shape)
{
  enum { WIDEST_VECTOR = 64 };
  unsigned alignment = 1;
  while (alignment < WIDEST_VECTOR && shape->size % (2 * (int64_t)alignment) == 0)
    alignment *= 2;
  return alignment;
}
