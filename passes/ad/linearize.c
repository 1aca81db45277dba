/* Copy a body, with a tangent beside each active value and a shadow beside each pointer that may have one.

   Shadows are made eagerly, and the simplifier deletes those that nothing reads. A linearized callee takes the
   context and the statics' shadows, and then each parameter followed by its tangent or shadow; its results likewise.

   Needs:  activity, shadows and regions; no refusal.
   Leaves: nested form. For an adjoint the linear instructions are marked, for transpose.c. */
#include "ad/linearize.h"

#include "analysis/library.h"
#include "analysis/loans.h"
#include "checkpoint/checkpoint.h"
#include "ir/clone.h"
#include "lanes/trace.h"
#include "messages/messages.h"
#include "parallel/parallel.h"
#include "rules/journal.h"
#include "rules/rules.h"
#include "units/units.h"

/* How shadows travel: whole within a function, packed between functions. */
typedef enum Form { WHOLE, PACKED } Form;

/* Pushes `value`, and after it the companions that `receiver` has. */
static void pass(Linearizer *linearizer, ValueList *list, Value *value, const Value *receiver, Form form)
{
  Arena *arena = &linearizer->builder.module->arena;
  list_push(arena, *list, primal_of_value(linearizer, value));
  if (is_active(linearizer->activity, receiver)) {
    list_push(arena, *list, tangent_or_zero(linearizer, value));
  } else if (has_shadow(linearizer->shadows, receiver) && form == PACKED) {
    list_push(arena, *list, pack_shadow(linearizer, value));
  } else if (has_shadow(linearizer->shadows, receiver)) {
    Shadow shadow = shadow_of(linearizer, value);
    list_push(arena, *list, shadow.address);
    list_push(arena, *list, shadow.is_present);
  }
}

/* A result of `instr` or, if that is null, a parameter of `block`. */
static Value *add_receiver(Module *module, Instr *instr, Block *block, Type type)
{
  return instr ? add_result(module, instr, type) : add_parameter(module, block, type);
}

/* The counterpart of `pass`: makes the values that stand for `value`, with the companions that `sender` has. */
static void receive(Linearizer *linearizer, Instr *instr, Block *block, const Value *value, const Value *sender,
                    Form form)
{
  Module *module = linearizer->builder.module;
  map_put(&linearizer->values, value, describe_as(add_receiver(module, instr, block, value->type), value));
  if (is_active(linearizer->activity, sender)) {
    map_put(&linearizer->tangents, value,
            as_tangent(linearizer, add_receiver(module, instr, block, tangent_type(value->type))));
  } else if (has_shadow(linearizer->shadows, sender)) {
    Value *address = add_receiver(module, instr, block, TY_PTR);
    set_shadow(linearizer, value,
               form == PACKED ? unpack_shadow(linearizer, value, address)
                              : (Shadow){address, add_receiver(module, instr, block, TY_BOOL)});
  }
}

static void linearize_owned_block(Linearizer *linearizer, const Block *block, Instr *owner)
{
  const Instr *original = block->owner;
  Builder outer = linearizer->builder;
  Block *copy = owner->blocks[block != original->blocks[0]] = new_block(outer.module, owner);
  linearizer->builder = builder_in(&outer, copy);
  for_each (parameter, block->parameters)
    receive(linearizer, NULL, copy, parameter, parameter, WHOLE);
  unsigned outer_shadows = linearizer->large_shadows.count;
  if (original->checkpoints)
    journal_step(linearizer);
  linearize_body(linearizer, block);
  free_later_shadows(linearizer, outer_shadows);
  ValueList yielded = {0};
  unsigned skipped = original->op == OP_LOOP;
  for_each (operand, block->last->operands)
    pass(linearizer, &yielded, operand, operand_at < skipped ? operand : original->results.items[operand_at - skipped],
         WHOLE);
  clone_attributes(&linearizer->builder, block->last)->operands = yielded;
  linearizer->builder = outer;
}

static void linearize_control(Linearizer *linearizer, const Instr *instr)
{
  ValueList operands = {0};
  unsigned skipped = instr->op != OP_LOOP;
  for_each (operand, instr->operands)
    if (operand_at < skipped)
      list_push(&linearizer->builder.module->arena, operands, primal_of_value(linearizer, operand));
    else
      pass(linearizer, &operands, operand, instr->results.items[operand_at - skipped], WHOLE);
  Instr *copy = clone_attributes(&linearizer->builder, instr);
  copy->operands = operands;
  for_each_owned_block (block, instr)
    linearize_owned_block(linearizer, block, copy);
  for_each (result, instr->results)
    receive(linearizer, copy, NULL, result, result, WHOLE);
  number_steps(linearizer, copy);
}

static Function *variant_of(Derivation *derivation, const Procedure *procedure)
{
  Function *variant = map_get(&derivation->variants, procedure);
  if (!variant) {
    variant = new_variant(procedure->original, derivation->is_adjoint ? "forward" : "tangent");
    map_put(&derivation->variants, procedure, variant);
    map_put(&derivation->variants, variant, procedure);
    list_push(derivation->variants.arena, derivation->callees, variant);
  }
  return variant;
}

static void linearize_call(Linearizer *linearizer, const Instr *call, const Procedure *callee)
{
  Module *module = linearizer->builder.module;
  const Block *body = callee->copy->body;
  ValueList operands = {0};
  list_push(&module->arena, operands, variant_of(linearizer->derivation, callee)->symbol->address);
  list_push(&module->arena, operands, linearizer->context);
  list_push(&module->arena, operands, linearizer->statics);
  for_each (parameter, body->parameters)
    pass(linearizer, &operands, operand_of(call, 1 + parameter_at), parameter, PACKED);
  Instr *copy = build_instr(&linearizer->builder, OP_CALL, operands.count, operands.items);
  copy->writes = writes_with_shadows(module, call->writes);
  copy->launcher = call->launcher;
  for_each (returned, body->last->operands) {
    Value *result =
        returned_at < call->results.count ? call->results.items[returned_at] : new_value(module, returned->type);
    receive(linearizer, copy, NULL, result, returned, PACKED);
    if (callee->original->has_no_derivative)
      map_put(&linearizer->tangents, result, NULL);
  }
  if (body->last->op != OP_RETURN)
    for_each (result, call->results)
      map_put(&linearizer->values, result, undefined_value(module, result->type));
}

static void linearize_pointer(Linearizer *linearizer, const Instr *instr, const Instr *copy)
{
  Builder *builder = &linearizer->builder;
  Shadow shadow = shadow_of(linearizer, operand_of(instr, instr->op == OP_SELECT));
  if (instr->op == OP_OFFSET) {
    shadow.address = build_offset(builder, shadow.address, magnify(linearizer, operand_of(copy, 1)));
  } else if (instr->op == OP_SELECT) {
    Shadow other = shadow_of(linearizer, operand_of(instr, 2));
    shadow.address = build_select(builder, operand_of(copy, 0), shadow.address, other.address);
    shadow.is_present = build_select(builder, operand_of(copy, 0), shadow.is_present, other.is_present);
  }
  set_shadow(linearizer, result_of(instr), shadow);
}

static void linearize_instr(Linearizer *linearizer, const Instr *instr)
{
  const Procedure *callee = called_procedure(linearizer->activity->program, instr);
  if (has_property(instr, OWNS_BLOCKS)) {
    linearize_control(linearizer, instr);
  } else if (has_property(instr, IS_ACCESS)) {
    linearize_access(linearizer, instr);
  } else if (callee && needs_derivative(linearizer->shadows, callee)) {
    linearize_call(linearizer, instr, callee);
  } else if (is_imported_call(instr) && is_differentiated(linearizer->shadows, instr)) {
    linearize_import(linearizer, instr);
  } else if (exchange_of(instr)) {
    linearize_exchange(linearizer, instr);
  } else if (users_rules_of(instr)) {
    linearize_ruled_call(linearizer, instr);
  } else if (is_pooled(linearizer->derivation, instr)) {
    linearize_pooled(linearizer, instr);
  } else if (instr->op == OP_SLOT || instr->op == OP_ALLOCA || instr->op == OP_STACK_RESTORE || known_callee(instr)) {
    linearize_lifetime(linearizer, instr);
  } else if (instr->op == OP_CALL) {
    watch_trusted(linearizer, instr);
  } else if (instr->is_shortcut && linearizer->derivation->is_structural) {
    map_put(&linearizer->values, result_of(instr), const_bool(linearizer->builder.module, true));
  } else {
    const Instr *copy = clone_instr(&linearizer->builder, &linearizer->values, instr);
    if (has_property(instr, IS_PURE) && has_shadow(linearizer->shadows, result_of(instr)))
      linearize_pointer(linearizer, instr, copy);
    else if (has_property(instr, IS_PURE))
      (linearizer->derivation->trace ? trace_arithmetic : linearize_arithmetic)(linearizer, instr, copy);
  }
}

void linearize_body(Linearizer *linearizer, const Block *body)
{
  for_each_instr (instr, body) {
    linearizer->builder.location = instr->location;
    linearizer->builder.site = instr->site;
    if (instr == body->last)
      break;
    journal_before(linearizer, instr);
    Value *hash = is_modular(linearizer->activity->program) ? begin_guard(linearizer, instr) : NULL;
    synchronize_before(linearizer, instr);
    linearize_instr(linearizer, instr);
    synchronize_after(linearizer, instr);
    end_guard(linearizer, instr, hash);
    journal_after(linearizer, instr);
    list_block_made_by(linearizer, instr);
  }
}

static void linearize_callee(Derivation *derivation, Function *variant, const Procedure *procedure)
{
  Module *module = variant->module;
  const Block *body = procedure->copy->body;
  Linearizer linearizer = begin_linearizing(derivation, variant, false);
  linearizer.is_in_team = procedure->is_in_team;
  variant->is_relayed = procedure->is_relayed;
  linearizer.context = add_parameter(module, variant->body, TY_PTR);
  linearizer.statics = add_parameter(module, variant->body, TY_PTR);
  for_each (parameter, body->parameters)
    receive(&linearizer, NULL, variant->body, parameter, parameter, PACKED);
  linearize_body(&linearizer, body);
  free_large_shadows(&linearizer);
  ValueList returned = {0};
  TypeList results = {0};
  for_each (operand, body->last->operands)
    pass(&linearizer, &returned, operand, operand, PACKED);
  for_each (value, returned)
    list_push(&module->arena, results, value->type);
  clone_attributes(&linearizer.builder, body->last)->operands = returned;
  set_signature(variant, results);
}

void linearize_callees(Derivation *derivation)
{
  for_each (variant, derivation->callees)
    linearize_callee(derivation, variant, map_get(&derivation->variants, variant));
  end_journal(derivation);
}
