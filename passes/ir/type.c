#include "ir/type.h"

#include <assert.h>

const TypeInfo type_table[TY_COUNT] = {
    [TY_BOOL] = {"bool", 1, 1, 0, false},
    [TY_I8] = {"i8", 1, 8, 0, true},
    [TY_I16] = {"i16", 2, 16, 0, true},
    [TY_I32] = {"i32", 4, 32, 0, true},
    [TY_I64] = {"i64", 8, 64, 0, true},
    [TY_I128] = {"i128", 16, 128, 0, true},
    [TY_U8] = {"u8", 1, 8, 0, false},
    [TY_U16] = {"u16", 2, 16, 0, false},
    [TY_U32] = {"u32", 4, 32, 0, false},
    [TY_U64] = {"u64", 8, 64, 0, false},
    [TY_U128] = {"u128", 16, 128, 0, false},
    [TY_PTR] = {"ptr", 8, 64, 0, false},
    [TY_F16] = {"f16", 2, 11, 16, false},
    [TY_F32] = {"f32", 4, 24, 128, false},
    [TY_F64] = {"f64", 8, 53, 1024, false},
    [TY_F80] = {"f80", 16, 64, 16384, false},
    [TY_F128] = {"f128", 16, 113, 16384, false},
};

Type integer_type(unsigned size, bool is_signed)
{
  Type type = (Type)((is_signed ? TY_I8 : TY_U8) + __builtin_ctz(size));
  assert(is_integer(type) && type_size(type) == size);
  return type;
}

const Shape *scalar_shape(Type type)
{
  static Shape shapes[TY_COUNT];
  shapes[type] = (Shape){.kind = SHAPE_SCALAR,
                         .size = type_size(type),
                         .scalar = type,
                         .holds_float = is_float(type),
                         .holds_pointer = type == TY_PTR,
                         .may_reach_float = is_float(type) || type == TY_PTR};
  return &shapes[type];
}
