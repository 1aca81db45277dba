#include "linear/blocks.h"

#include <string.h>

Value *requested_bytes(Builder *builder, const KnownFunction *known, const Instr *call)
{
  Value *bytes = const_int(builder->module, TY_U64, 1);
  for (unsigned i = 1; i <= strlen(known->arguments); i++)
    if (argument_use(known, i) == 'n')
      bytes = build_binary(builder, OP_MUL, bytes, build_convert(builder, TY_U64, operand_of(call, i)));
  return build_convert(builder, TY_I64, bytes);
}

Value *build_made_address(Builder *builder, const Instr *maker)
{
  Value *out = known_callee(maker) ? argument_used_as(known_callee(maker), maker, 'o') : NULL;
  if (!out)
    return result_of(maker);
  Value *failed =
      maker->results.count ? build_convert(builder, TY_BOOL, result_of(maker)) : const_bool(builder->module, false);
  return add_result(builder->module, build_op(builder, OP_LOAD, out, build_unary(builder, OP_NOT, failed)), TY_PTR);
}

Value *build_made_bytes(Builder *builder, const Instr *maker)
{
  if (maker->op == OP_CALL)
    return requested_bytes(builder, known_callee(maker), maker);
  return maker->op == OP_SLOT ? build_i64(builder, maker->size) : operand_of(maker, 0);
}
