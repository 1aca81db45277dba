/* Calls of support/bytes.c, for copies that have no layout. */
#include "analysis/untyped.h"

#include "analysis/address.h"
#include "carried/carried.h"
#include "linear/sharing.h"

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

static Value *pack_bytes(Linearizer *linearizer, Value *pointer)
{
  Shadow shadow = trusted_bytes(linearizer, pointer);
  return build_select(&linearizer->builder, shadow.is_present, shadow.address,
                      const_int(linearizer->builder.module, TY_PTR, 0));
}

static Builder when(Builder *builder, Value *pointer, bool is_present)
{
  return builder_in(builder, build_if(builder, build_convert(builder, TY_BOOL, pointer))->blocks[!is_present]);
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
  static const Writes nothing = {.always_returns = true}, shadows = {.all_visible = true};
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
  Value *needs_sum =
      stop_message(linearizer, "bytes of no type are copied, and both copies have derivatives; copy from a "
                               "temporary that nothing else reads, or through pointers of their own type");
  Instr *reverse = call_support(builder, "return_adjoint_bytes", sides[0], sides[1], size, needs_sum);
  reverse->is_linear = true;
  reverse->writes = &shadows;
}
