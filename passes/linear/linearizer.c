#include "linear/linearizer.h"

#include "analysis/address.h"
#include "carried/carried.h"
#include "ir/clone.h"

Linearizer begin_linearizing(Derivation *derivation, Function *function, bool is_primal)
{
  Map empty = {.arena = derivation->variants.arena};
  function->body = new_block(function->module, NULL);
  return (Linearizer){.derivation = derivation,
                      .shadows = derivation->shadows,
                      .activity = derivation->shadows->activity,
                      .builder = {.module = function->module, .block = function->body, .location = function->location},
                      .body = function->body,
                      .is_primal = is_primal,
                      .values = empty,
                      .tangents = empty,
                      .shadow_of = empty};
}

const Writes *writes_with_shadows(Module *module, const Writes *primal)
{
  Writes *writes = arena_new(&module->arena, Writes);
  writes->all_visible = primal->all_visible;
  for_each (region, primal->regions) {
    list_push(&module->arena, writes->regions, region);
    list_push(&module->arena, writes->regions, region->shadow);
  }
  return writes;
}

Value *primal_of_value(const Linearizer *linearizer, Value *value)
{
  return mapped_value(&linearizer->values, value);
}

Value *tangent_of(const Linearizer *linearizer, const Value *value)
{
  return map_get(&linearizer->tangents, value);
}

Value *tangent_or_zero(const Linearizer *linearizer, const Value *value)
{
  Value *tangent = tangent_of(linearizer, value);
  return tangent ? tangent : const_int(linearizer->builder.module, tangent_type(value->type), 0);
}

Value *as_tangent(const Linearizer *linearizer, Value *value)
{
  value->is_linear = marks_tangents(linearizer->derivation) && defining_block(value);
  value->is_derivative = value->parameter_of && value->parameter_of->owner;
  return value;
}

Instr *call_on_owner(const Linearizer *linearizer, Instr *call)
{
  if (!linearizer->is_in_team)
    return call;
  Builder before = builder_before(linearizer->builder.module, call), after = builder_after(before.module, call);
  Instr *lock = call_support(&before, "lock_owner", linearizer->context);
  call->operands.items[1] = build_offset_by(&before, result_of(lock), split_address(operand_of(call, 1)).offset);
  lock->writes = call_support(&after, "unlock_owner", linearizer->context)->writes = call->writes;
  return call;
}
