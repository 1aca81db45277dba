/* Put constant offsets back inside their sums.

   The simplifier turns `a[11 - i]` into `(a - 8 * i) + 88`, whose first pointer may lie before the array. GCC assumes
   that none does, and would take that access to miss `a[2]`.

   Needs:  nested form, simplified for the last time.
   Leaves: no positive constant added to a pointer that a variable offset made. */
#include "ir/build.h"
#include "shape/shape.h"

void seal_addresses(Function *function)
{
  for_each_nested (instr, function->body) {
    int64_t bytes;
    if (instr->op != OP_OFFSET || !const_get_int(operand_of(instr, 1), &bytes) || bytes <= 0)
      continue;
    const Instr *inner = defined_by(operand_of(instr, 0), OP_OFFSET);
    if (!inner || operand_of(inner, 1)->constant)
      continue;
    Builder builder = builder_before(function->module, instr);
    Value *varying = build_convert(&builder, TY_U64, operand_of(inner, 1));
    Value *sum = build_binary(&builder, OP_ADD, varying, const_int(builder.module, TY_U64, bytes));
    instr->operands.items[0] = operand_of(inner, 0);
    instr->operands.items[1] = build_convert(&builder, TY_I64, sum);
  }
  delete_dead_code(function);
}
