/* An entry point is linearized as a callee is, but its signature follows from the listing alone, not from activity. */
#include "ad/export.h"

#include "ad/entry.h"
#include "ad/linearize.h"
#include "checkpoint/checkpoint.h"
#include "ir/clone.h"
#include "linear/sharing.h"
#include "runtime/own_contracts.h"

static void bind_parameter(Linearizer *linearizer, const Value *parameter, bool is_followed)
{
  Module *module = linearizer->builder.module;
  Block *body = linearizer->builder.block;
  map_put(&linearizer->values, parameter, describe_as(add_parameter(module, body, parameter->type), parameter));
  Value *companion = is_followed ? add_parameter(module, body, parameter->type) : NULL;
  if (companion && parameter->type == TY_PTR)
    set_shadow(linearizer, parameter, unpack_shadow(linearizer, parameter, companion));
  else if (companion)
    map_put(&linearizer->tangents, parameter, as_tangent(linearizer, companion));
}

static void stop_if_repeated(Linearizer *linearizer, Export *offer)
{
  Builder *builder = &linearizer->builder;
  const char *cause = why_not_repeatable(linearizer->derivation);
  if (!cause)
    return;
  offer->unrepeatable =
      arena_printf(&builder->module->arena, "function '%s' is in a checkpointed loop, and cannot be repeated: %s",
                   users_name(primal_of(linearizer->activity->program)), cause);
  build_op(builder, OP_STOP_IF, has_flags(linearizer, builder, IS_REPEATED),
           new_string(builder->module, offer->unrepeatable));
}

Value *linearize_entry_point(Derivation *derivation, Export *offer, Function *entry)
{
  const Rules *entries = offer->entries;
  Module *module = entry->module;
  Linearizer linearizer = begin_linearizing(derivation, entry, false);
  const Block *body = primal_of(linearizer.activity->program)->body;
  linearizer.context = add_parameter(module, entry->body, TY_PTR);
  for_each (parameter, body->parameters)
    bind_parameter(&linearizer, parameter, has_companion(entries->roles[parameter_at], entries->result));
  enter_body(&linearizer, entries->roles);
  if (derivation->is_adjoint)
    stop_if_repeated(&linearizer, offer);
  linearize_body(&linearizer, body);

  ValueList returned = {0};
  for_each (result, body->last->operands) {
    list_push(&module->arena, returned, primal_of_value(&linearizer, result));
    if (entries->result != RESULT_CONSTANT)
      list_push(&module->arena, returned,
                result->type == TY_PTR ? pack_located_shadow(&linearizer, result)
                                       : tangent_or_zero(&linearizer, result));
  }
  free_large_shadows(&linearizer);
  clone_attributes(&linearizer.builder, body->last)->operands = returned;
  set_signature(entry, entries->tangent->result_types);
  return linearizer.context;
}

static bool takes_seed(const Rules *entries)
{
  return entries->pullback->parameter_types.count > 1;
}

/* The sweep takes out the tangents that it knows as such, which a constant is not. */
void begin_halves(const Rules *entries)
{
  ValueList *returned = &entries->forward->body->last->operands;
  if (takes_seed(entries) && returned->count && !list_last(*returned)->is_linear)
    returned->count--;
}

/* A function that never returns has told the sweep nothing of its results. */
void finish_halves(const Rules *entries, const Sweep *sweep)
{
  Function *forward = entries->forward, *reverse = entries->pullback;
  Module *module = forward->module;
  TypeList results = {0};
  for_each (type, entries->tangent->result_types)
    if (!type_at || !takes_seed(entries))
      list_push(&module->arena, results, type);
  list_push(&module->arena, results, TY_PTR);
  set_signature(forward, results);
  reverse->is_light = forward->is_light;
  reverse->body = sweep->reverse->body;
  sweep->reverse->body = NULL;
  if (reverse->body->parameters.count < reverse->parameter_types.count)
    add_parameter(module, reverse->body, list_last(reverse->parameter_types));
  add_record_contracts(forward, reverse);
}
