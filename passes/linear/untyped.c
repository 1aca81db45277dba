/* The derivatives in bytes that have no type in the unit that moves them. See support/bytes.c. */
#include "analysis/untyped.h"

#include "analysis/address.h"
#include "analysis/loans.h"
#include "carried/carried.h"
#include "linear/sharing.h"

static const Writes nothing = {.always_returns = true}, shadows = {.all_visible = true};

Shadow trusted_bytes(Linearizer *linearizer, Value *pointer)
{
  Builder *builder = &linearizer->builder;
  Shadow shadow = locate_shadow(linearizer, pointer);
  if (may_be_behind_byte_pointer(linearizer->activity->points_to, pointer)) {
    Value *root = (Value *)root_of(pointer);
    shadow.is_present = build_binary(builder, OP_AND, shadow.is_present,
                                     is_shadow_of_bytes(linearizer, pack_located_shadow(linearizer, root)));
  }
  return shadow;
}

Shadow shadow_of_bytes(Linearizer *linearizer, Value *pointer)
{
  Builder *builder = &linearizer->builder;
  Shadow shadow = trusted_bytes(linearizer, pointer);
  Value *is_apart = build_binary(builder, OP_NE, shadow.address, primal_of_value(linearizer, pointer));
  shadow.is_present = build_binary(builder, OP_AND, shadow.is_present, is_apart);
  return shadow;
}

static Value *pack_bytes(Linearizer *linearizer, Value *pointer)
{
  Shadow shadow = shadow_of_bytes(linearizer, pointer);
  return build_select(&linearizer->builder, shadow.is_present, shadow.address,
                      const_int(linearizer->builder.module, TY_PTR, 0));
}

static Builder when(Builder *builder, Value *pointer, bool is_present)
{
  return builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, pointer))->blocks[!is_present]);
}

/* Until the reverse sweep, our own shadows have no numbers but zeros. Anything else in a struct's array of `char` was
   left there by the user, and is no derivative. A checkpointed step also runs during the reverse sweep. */
static Value *holds_users_text(Linearizer *linearizer, Builder *builder, const Value *pointer, Value *shadow,
                               Value *size)
{
  if (!points_into_struct(linearizer->activity->points_to, pointer))
    return const_bool(builder->module, false);
  Value *is_first_run = build_unary(builder, OP_NOT, has_flags(linearizer, builder, IS_REPEATED));
  Value *is_filled = build_convert(builder, TY_BOOL, call_carried(builder, "has_nonzero_bytes", shadow, size));
  return build_binary(builder, OP_AND, is_first_run, is_filled);
}

/* A derivative that is copied to bytes with no shadow must not be read back. */
static void watch_copy(Linearizer *linearizer, const Instr *copy, Value *to, Value *from, Value *size)
{
  Builder no_room = when(&linearizer->builder, to, false), lost = when(&no_room, from, true);
  if (!linearizer->derivation->is_adjoint)
    lost = when(&lost, call_carried(&lost, "has_nonzero_bytes", from, size), true);
  if (targets_of(linearizer->activity->points_to, operand_of(copy, 0)).count)
    note_lost(linearizer, &lost, operand_of(copy, 0), build_convert(&lost, TY_I64, size));
  if (!may_point_to_void(linearizer->activity->points_to, operand_of(copy, 0)))
    return;
  Builder no_source = when(&linearizer->builder, from, false), read = when(&no_source, to, true);
  check_lost(
      linearizer, &read, operand_of(copy, 1), build_convert(&read, TY_I64, size),
      stop_message(linearizer, "a value stored behind a null shadow is read back; pass a shadow for that memory"));
}

void linearize_byte_copy(Linearizer *linearizer, const Instr *copy)
{
  Builder *builder = &linearizer->builder;
  Value *sides[] = {pack_bytes(linearizer, operand_of(copy, 0)), pack_bytes(linearizer, operand_of(copy, 1))};
  Value *size = build_convert(builder, TY_U64, primal_of_value(linearizer, operand_of(copy, 2)));
  watch_copy(linearizer, copy, sides[0], sides[1], size);
  if (!linearizer->derivation->is_adjoint) {
    call_support(builder, "copy_tangent_bytes", sides[0], sides[1], size)->writes = &shadows;
    return;
  }
  Value *has_pointers =
      stop_message(linearizer, "bytes of no type are copied that hold a pointer with a shadow; "
                               "copy them through pointers of their own type, or keep indices instead");
  for (unsigned side = 0; side < 2; side++)
    call_support(builder, "check_no_pointers", primal_of_value(linearizer, operand_of(copy, side)), sides[side], size,
                 has_pointers)
        ->writes = &nothing;
  Value *is_text =
      build_binary(builder, OP_OR, holds_users_text(linearizer, builder, operand_of(copy, 0), sides[0], size),
                   holds_users_text(linearizer, builder, operand_of(copy, 1), sides[1], size));
  sides[0] = build_select(builder, is_text, const_int(builder->module, TY_PTR, 0), sides[0]);
  Value *needs_sum =
      stop_message(linearizer, "bytes of no type are copied, and both copies have derivatives; copy from a "
                               "temporary that nothing else reads, or through pointers of their own type");
  Instr *reverse = call_support(builder, "return_adjoint_bytes", sides[0], sides[1], size, needs_sum);
  reverse->is_linear = true;
  reverse->writes = &shadows;
}

static const Instr *load_behind(const Value *byte)
{
  while (defined_by(byte, OP_CONVERT) && is_integer(byte->type))
    byte = operand_of(byte->definition, 0);
  return defined_by(byte, OP_LOAD);
}

static bool is_text(const PointsTo *points_to, const Instr *load)
{
  return !accesses_shared_byte(points_to, load) && !may_point_to(points_to, operand_of(load, 0), OBJECT_STACK) &&
         !may_point_to(points_to, operand_of(load, 0), OBJECT_HEAP);
}

/* A tangent's bytes go from load to store with the primal's. An adjoint cannot be added a byte at a time. */
void linearize_byte_access(Linearizer *linearizer, const Instr *access)
{
  Builder *builder = &linearizer->builder;
  bool is_adjoint = linearizer->derivation->is_adjoint;
  if (is_adjoint && access->op == OP_LOAD)
    return;
  Shadow at = shadow_of_bytes(linearizer, operand_of(access, 0));
  Value *guard = build_binary(builder, OP_AND, at.is_present, primal_of_value(linearizer, *guard_of(access)));
  if (access->op == OP_LOAD) {
    map_put(&linearizer->values, access,
            add_result(builder->module, build_op(builder, OP_LOAD, at.address, guard), TY_U8));
    return;
  }
  const Value *byte = operand_of(access, 1);
  const Instr *load = load_behind(byte);
  Builder arm = builder_in(builder, build_if(builder, guard)->blocks[0]);
  Instr *call;
  if (is_adjoint) {
    bool is_constant = byte->constant || (load && is_text(linearizer->activity->points_to, load));
    Value *one = const_int(arm.module, TY_U64, 1);
    arm = builder_in(
        &arm, build_if(&arm, holds_users_text(linearizer, &arm, operand_of(access, 0), at.address, one))->blocks[1]);
    call =
        call_support(&arm, "end_adjoint_byte", at.address, const_bool(arm.module, is_constant),
                     stop_message(linearizer, "a number with a derivative is written a byte at a time; use 'memcpy'"));
    call->is_linear = true;
  } else {
    Value *moved = load ? map_get(&linearizer->values, load) : NULL;
    call = call_support(&arm, "set_tangent_byte", at.address, moved ? moved : const_int(arm.module, TY_U8, 0));
  }
  call->writes = &shadows;
}

static bool is_only_read_elsewhere(const PointsTo *points_to, const Object *object)
{
  for_each (holder, points_to->objects)
    for_each (cell, holder->pointers)
      for_each (target, cell->targets)
        if (target.object == object)
          return false;
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      for (unsigned i = 1; rules_of(instr) && i < instr->operands.count; i++) {
        LoanList loans = loans_of(points_to, instr, i);
        for_each (loan, loans)
          if (loan.target.object == object && (loan.is_writable || rules_of(instr)->result == RESULT_POINTS_TO_FLOAT))
            return false;
      }
  return true;
}

/* The transpose sets the variable's adjoint aside while the callee's runs, and then adds the two by their type. */
void keep_lent_numbers(Linearizer *linearizer, const Instr *call, Instr *copy)
{
  const PointsTo *points_to = linearizer->activity->points_to;
  Builder before = builder_before(linearizer->builder.module, copy), *after = &linearizer->builder;
  for (unsigned i = 1; i < call->operands.count && linearizer->derivation->is_adjoint && !linearizer->is_in_team; i++) {
    Value *pointer = operand_of(call, i);
    const Instr *slot = defined_by(pointer, OP_SLOT);
    if (!slot || !slot->shape || slot->shape->kind != SHAPE_SCALAR || !is_float(slot->shape->scalar) ||
        !is_listed_operand(call, i) || rules_of(call)->pointees[i - 1] || !has_shadow(linearizer->shadows, pointer) ||
        !is_only_read_elsewhere(points_to, object_made_by(points_to, slot)))
      continue;
    Value *shadow = shadow_of(linearizer, pointer).address;
    Value *kept = as_tangent(linearizer, build_load(&before, tangent_type(slot->shape->scalar), shadow));
    Instr *store = build_store(after, shadow, kept);
    store->is_linear = true;
    store->access.region = kept->definition->access.region =
        region_of(&linearizer->derivation->regions, pointer)->shadow;
  }
}
