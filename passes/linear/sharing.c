/* Calls of support/sharing.c, whose state is at the end of the context. */
#include "linear/sharing.h"

#include "analysis/library.h"
#include "analysis/loans.h"
#include "analysis/untyped.h"
#include "carried/carried.h"

static Instr *build_sharing_call(const Linearizer *linearizer, Builder *builder, const char *name, unsigned count,
                                 Value **arguments)
{
  static const Writes nothing = {.always_returns = true};
  arguments[0] = build_offset_by(builder, linearizer->context, CONTEXT_BYTES - SHARING_BYTES);
  Instr *call = build_call(builder, carried_function(builder->module, name), count, arguments);
  call->writes = &nothing;
  return call_on_owner(linearizer, call);
}

#define call_sharing(linearizer, builder, name, ...)                                                                   \
  build_sharing_call(linearizer, builder, name, countof(((Value *[]){NULL, __VA_ARGS__})),                             \
                     (Value *[]){NULL, __VA_ARGS__})

static Value *build_bits(Builder *builder, unsigned bits)
{
  return const_int(builder->module, TY_U32, bits);
}

void set_flags(const Linearizer *linearizer, Builder *builder, unsigned flags, bool is_set)
{
  if (flags)
    call_sharing(linearizer, builder, is_set ? "set_sharing_flags" : "clear_sharing_flags", build_bits(builder, flags));
}

Value *has_flags(const Linearizer *linearizer, Builder *builder, unsigned flags)
{
  return result_of(call_sharing(linearizer, builder, "has_sharing_flags", build_bits(builder, flags)));
}

Value *hash_shared(const Linearizer *linearizer, Builder *builder)
{
  return result_of(call_sharing(linearizer, builder, "hash_shared"));
}

void check_unshared(const Linearizer *linearizer, Builder *builder, Value *address, enum StaticUse use)
{
  call_sharing(linearizer, builder, "check_unshared", address, build_bits(builder, use),
               stop_message(linearizer, "a variable that has a derivative is also reached without its shadow; declare "
                                        "it with its size, and set pointers to it within the differentiated call"));
}

static bool is_given_derivative(const Activity *activity, const Object *object)
{
  bool is_given = object->is_lent && object->is_written;
  for_each (cell, activity->cells->by_object[object->id])
    is_given |= cell->is_written && (cell->varied_from != NEVER || cell->type == TY_PTR);
  return is_given;
}

static bool is_known_elsewhere(const Program *program, const Symbol *symbol)
{
  for_each (user, symbol->users)
    if (!map_get(program->reached, user))
      return true;
  return symbol->is_public || symbol->is_handed_out;
}

/* Each function finds it once, at its start. */
Value *shared_shadow(Linearizer *linearizer, const Object *object)
{
  Value *known = map_get(&linearizer->values, object);
  if (known)
    return known;
  Builder start = linearizer->builder;
  start.block = linearizer->body;
  start.before = linearizer->prologue ? linearizer->prologue->next : start.block->first;
  const Symbol *symbol = object->symbol;
  bool varies = is_given_derivative(linearizer->activity, object);
  unsigned uses = USE_ANY | (varies ? USE_VARIES : 0) | (object->is_output || object->is_lent ? USE_ESCAPES : 0);
  if (varies)
    set_flags(linearizer, &start,
              HAS_STATE | (is_known_elsewhere(linearizer->activity->program, symbol) ? EXPOSED_STATE : 0), true);
  Value *size = build_i64(&start, symbol->size);
  const char *lost = arena_printf(linearizer->values.arena,
                                  "a derivative was stored in '%s' through a pointer with no shadow", object->name);
  call_runtime(&start, RT_CHECK_LOST, linearizer->context, symbol->address, size, stop_message(linearizer, lost));
  known = result_of(call_sharing(linearizer, &start, "shared_shadow", symbol->address,
                                 const_int(start.module, TY_U64, symbol->size), build_bits(&start, uses),
                                 two_shadows_message(linearizer, object)));
  map_put(&linearizer->values, object, known);
  return known;
}

/* What has no type here may lead anywhere. */
static bool may_lead_to_bytes(Map *seen, const Shape *shape)
{
  if (!shape || shape->kind == SHAPE_OPAQUE)
    return !shape || shape->may_reach_float;
  if (!map_add(seen, shape))
    return false;
  for_each (field, shape->fields)
    if (may_lead_to_bytes(seen, field.shape))
      return true;
  if (shape->kind == SHAPE_SCALAR && shape->scalar == TY_PTR)
    return may_lead_to_bytes(seen, shape->element) || shape->element->size == 1;
  return shape->kind == SHAPE_ARRAY && may_lead_to_bytes(seen, shape->element);
}

Value *is_shadow_of_bytes(Linearizer *linearizer, Value *packed)
{
  Builder *builder = &linearizer->builder;
  Value *yes = const_bool(builder->module, true);
  Instr *branch = build_if(builder, has_flags(linearizer, builder, HAS_SET_BYTES));
  Builder arm = builder_in(builder, branch->blocks[1]);
  Instr *search = call_on_owner(linearizer, call_runtime(&arm, RT_SHADOW_SIZE, linearizer->context, packed, yes));
  return add_if_result(builder->module, branch, yes, build_convert(&arm, TY_BOOL, result_of(search)));
}

Value *trusted_shadow(Linearizer *linearizer, Value *pointer, Value *packed)
{
  Builder *builder = &linearizer->builder;
  TargetList targets = targets_of(linearizer->activity->points_to, pointer);
  bool is_plain = false, is_bytes = may_be_behind_byte_pointer(linearizer->activity->points_to, pointer);
  for_each (target, targets)
    is_bytes &= target.blind || !linearizer->shadows->is_shadowed[target.object->id];
  if (is_bytes)
    return build_select(builder, is_shadow_of_bytes(linearizer, packed), packed, const_int(builder->module, TY_PTR, 0));
  for_each (target, targets) {
    if (target.object->accessed_types & FLOAT_TYPES)
      return packed;
    is_plain |= target.object->is_plain_struct;
  }
  if (!is_plain)
    return packed;
  Value *is_copy = build_binary(builder, OP_EQ, packed, primal_of_value(linearizer, pointer));
  Value *is_unset = build_binary(builder, OP_OR, is_copy, has_flags(linearizer, builder, HAS_UNSET_SHADOWS));
  return build_select(builder, is_unset, const_int(builder->module, TY_PTR, 0), packed);
}

void spare_shared_block(Linearizer *linearizer, Instr *copy)
{
  static const Writes nothing = {.always_returns = true};
  Builder before = builder_before(linearizer->builder.module, copy);
  Instr *branch = build_if(&before, has_flags(linearizer, &before, DEFERS_FREES));
  Builder arm = builder_in(&before, branch->blocks[0]);
  Value *block = operand_of(copy, 1), *given = const_int(arm.module, TY_PTR, 0);
  if (known_callee(copy)->flags & ALLOCATES) {
    given = call_carried(&arm, "duplicate_block", block);
    given->definition->writes = &nothing;
  }
  call_runtime(&arm, RT_DEFER_FREE, linearizer->context, block);
  copy->operands.items[1] = add_if_result(arm.module, branch, given, block);
}

/* Checkpointed loops and pullbacks go back to the program's own memory. */
static bool revisits_memory(const Derivation *derivation)
{
  return derivation->checkpointing || derivation->has_needs;
}

static unsigned flags_at_start(const Linearizer *linearizer)
{
  unsigned flags =
      linearizer->activity->program->has_imports && revisits_memory(linearizer->derivation) ? DEFERS_FREES : 0;
  Map seen = {.arena = linearizer->values.arena}, searched = seen;
  flags |= linearizer->is_primal ? HAS_SET_BYTES : 0;
  for_each (object, linearizer->activity->points_to->objects) {
    bool is_stored_to = false;
    for_each (cell, object->pointers)
      is_stored_to |= cell->is_stored;
    if (object->kind == OBJECT_LISTED && is_stored_to)
      flags |= STORED_POINTER;
    bool is_numbers = object->shape && object->shape->kind == SHAPE_SCALAR && is_float(object->shape->scalar);
    if (linearizer->is_primal && is_behind_parameter(object) &&
        (is_stored_to || (object->may_be_set_up && !is_numbers)))
      flags |= KEEPS_BLOCKS;
    if (linearizer->is_primal && is_behind_parameter(object) && leads_to_plain_struct(&seen, object->shape))
      flags |= HAS_UNSET_SHADOWS;
    if (is_behind_parameter(object) && may_lead_to_bytes(&searched, object->shape))
      flags &= ~(unsigned)HAS_SET_BYTES;
  }
  return flags;
}

static void note_arguments(Linearizer *linearizer)
{
  Builder *builder = &linearizer->builder;
  const PointsTo *points_to = linearizer->activity->points_to;
  for_each (parameter, primal_of(points_to->program)->body->parameters) {
    const Object *object = parameter->type == TY_PTR ? targets_of(points_to, parameter).items[0].object : NULL;
    if (object && object->kind == OBJECT_LISTED)
      call_sharing(linearizer, builder, "note_argument", build_slot(builder, ARGUMENT_BYTES, TAPE_ALIGNMENT, NULL),
                   primal_of_value(linearizer, parameter), pack_shadow(linearizer, parameter),
                   const_bool(builder->module, object->is_written));
  }
}

void begin_sharing(Linearizer *linearizer)
{
  Builder *builder = &linearizer->builder;
  const Instr *last = primal_of(linearizer->activity->program)->body->last;
  if (linearizer->is_primal) {
    call_sharing(linearizer, builder, "begin_sharing");
    note_arguments(linearizer);
  }
  set_flags(linearizer, builder, flags_at_start(linearizer), true);
  if (linearizer->is_primal && linearizer->activity->program->has_listed_result && last->operands.count &&
      operand_of(last, 0)->type == TY_PTR) {
    Value *is_wanted = linearizer->wants_result ? linearizer->wants_result : const_bool(builder->module, true);
    Builder arm = builder_in(builder, build_if(builder, is_wanted)->blocks[0]);
    set_flags(linearizer, &arm, KEEPS_BLOCKS | STORED_POINTER, true);
  }
  linearizer->prologue = linearizer->body->last;
}

void end_sharing(Builder *builder, Value *context)
{
  call_sharing(&(Linearizer){.context = context}, builder, "end_sharing");
}
