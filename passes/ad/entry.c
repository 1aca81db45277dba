/* An adjoint reads each scalar's tangent from `*dx`, and stores the result's tangent where the seed is. Transposed,
   those add to `*dx` and read the seed, so the transposer needs no rule for parameters. */
#include "ad/entry.h"

#include "ad/linearize.h"
#include "ir/clone.h"
#include "linear/sharing.h"

static Value *add_public(Linearizer *linearizer, Type type)
{
  return add_parameter(linearizer->builder.module, linearizer->builder.block, type);
}

static Access callers_access(const Linearizer *linearizer)
{
  return (Access){.region = linearizer->derivation->regions.callers_shadow};
}

static void bind_listed(Linearizer *linearizer, const Value *parameter, ParameterRole role)
{
  Builder *builder = &linearizer->builder;
  bool is_by_address = marks_tangents(linearizer->derivation);
  Value *shadow = add_public(linearizer, is_by_address ? TY_PTR : parameter->type);
  if (role == ROLE_LISTED_AGGREGATE && !is_by_address) {
    set_shadow(linearizer, parameter, (Shadow){shadow, const_bool(builder->module, true)});
  } else if (parameter->type == TY_PTR) {
    set_shadow(linearizer, parameter, unpack_shadow(linearizer, parameter, shadow));
    if (role == ROLE_LISTED)
      check_not_primal(linearizer, parameter, shadow);
  } else if (is_by_address) {
    shadow->pointee = scalar_shape(parameter->type);
    Instr *load = build_op(builder, OP_LOAD, shadow, build_convert(builder, TY_BOOL, shadow));
    load->access = callers_access(linearizer);
    map_put(&linearizer->tangents, parameter,
            as_tangent(linearizer, add_result(builder->module, load, parameter->type)));
  } else {
    map_put(&linearizer->tangents, parameter, shadow);
  }
}

/* Where the result's tangent goes. */
static Shadow bind_result(Linearizer *linearizer, const Function *primal, const Value *by_address)
{
  Builder *builder = &linearizer->builder;
  Value *present = const_bool(builder->module, true);
  if (!linearizer->derivation->is_adjoint) {
    Value *dresult = add_public(linearizer, TY_PTR);
    if (!linearizer->derivation->lanes)
      dresult->pointee = by_address ? by_address->pointee : scalar_shape(primal->result_types.items[0]);
    return (Shadow){dresult, build_convert(builder, TY_BOOL, dresult)};
  }
  if (linearizer->activity->program->is_split)
    return (Shadow){add_public(linearizer, TY_PTR), present};
  Value *seed = add_public(linearizer, by_address ? TY_PTR : primal->result_types.items[0]), *slot;
  if (by_address) {
    slot = build_slot(builder, by_address->pointee->size, TAPE_ALIGNMENT, by_address->pointee);
    build_op(builder, OP_COPY, slot, seed, build_i64(builder, by_address->pointee->size))->shape = by_address->pointee;
  } else {
    slot = build_scalar_slot(builder, seed->type);
    build_store(builder, slot, seed);
  }
  return (Shadow){slot, present};
}

static void store_result(Linearizer *linearizer, Shadow at, Value *result)
{
  Value *value = result->type == TY_PTR ? pack_shadow(linearizer, result) : tangent_or_zero(linearizer, result);
  Instr *store = build_op(&linearizer->builder, OP_STORE, at.address, value, at.is_present);
  store->access = callers_access(linearizer);
  store->is_linear = marks_tangents(linearizer->derivation) && value->type != TY_PTR;
}

static bool stores_pointer_in_parameter(const PointsTo *points_to, const Value *result_address)
{
  const Object *result = result_address ? targets_of(points_to, result_address).items[0].object : NULL;
  for_each (object, points_to->objects)
    for_each (cell, object->pointers)
      if (object->kind == OBJECT_LISTED && object != result && cell->is_stored)
        return true;
  return false;
}

void enter_body(Linearizer *linearizer, const ParameterRole *roles)
{
  const Program *program = linearizer->activity->program;
  if (is_modular(program))
    begin_sharing(linearizer);
  for_each (parameter, primal_of(program)->body->parameters)
    if (!is_by_value(roles[parameter_at]))
      check_not_static(linearizer, parameter);
  make_static_shadows(linearizer);
}

/* A forward half is given its context first, and the place where the seed will be last. */
static Value *make_context(Linearizer *linearizer)
{
  if (linearizer->activity->program->is_split)
    return add_public(linearizer, TY_PTR);
  Value *context = build_slot(&linearizer->builder, CONTEXT_BYTES, TAPE_ALIGNMENT, NULL);
  context->definition->is_pinned = true; /* the tape may be its first use */
  return context;
}

Value *linearize_primal(Derivation *derivation, const Request *request, Function *derivative)
{
  Linearizer linearizer = begin_linearizing(derivation, derivative, true);
  const Function *primal = primal_of(linearizer.activity->program);
  const Value *by_address = NULL;
  linearizer.context = make_context(&linearizer);
  for_each (parameter, primal->body->parameters) {
    ParameterRole role = request->roles[parameter_at];
    map_put(&linearizer.values, parameter, describe_as(add_public(&linearizer, parameter->type), parameter));
    if (role == ROLE_LISTED || role == ROLE_LISTED_AGGREGATE)
      bind_listed(&linearizer, parameter, role);
    by_address = role == ROLE_RESULT ? parameter : by_address;
  }
  Shadow result = request->result != RESULT_CONSTANT ? bind_result(&linearizer, primal, by_address) : (Shadow){0};
  if (result.address && by_address)
    set_shadow(&linearizer, by_address, result);
  if (!stores_pointer_in_parameter(linearizer.activity->points_to, by_address))
    linearizer.wants_result = result.is_present;
  enter_body(&linearizer, request->roles);

  const Instr *last = primal->body->last;
  linearize_body(&linearizer, primal->body);
  if (result.address && last->operands.count)
    store_result(&linearizer, result, operand_of(last, 0));
  free_large_shadows(&linearizer);
  clone_instr(&linearizer.builder, &linearizer.values, last);
  set_signature(derivative, primal->result_types);
  derivative->model = request->primal;
  return linearizer.context;
}

static bool is_used(const Function *function, const Value *value)
{
  for_each_nested (instr, function->body)
    for_each (operand, instr->operands)
      if (operand == value)
        return true;
  return false;
}

void open_context(const Derivation *derivation, Function *derivative, Value *context)
{
  context->definition->is_pinned = false;
  if (!is_used(derivative, context)) {
    remove_instr(context->definition);
    return;
  }
  Builder builder = builder_after(derivative->module, context->definition);
  int64_t size = derivation->is_adjoint || derivation->lanes ? FIRST_CHUNK_BYTES : 0;
  Value *chunk = size ? build_slot(&builder, size, TAPE_ALIGNMENT, NULL) : const_int(builder.module, TY_PTR, 0);
  call_runtime(&builder, RT_BEGIN, context, chunk, build_i64(&builder, size));
  builder = builder_before(builder.module, derivative->body->last);
  if (is_modular(derivation->shadows->activity->program))
    end_sharing(&builder, context);
  if (derivation->shadows->has_messenger || derivation->shadows->activity->program->has_imports)
    call_runtime(&builder, RT_CLOSE_MESSENGER, context);
  call_runtime(&builder, RT_END, context);
}
