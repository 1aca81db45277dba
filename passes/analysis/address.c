#include "analysis/address.h"

#include "ir/const.h"

Address split_address(Value *pointer)
{
  Address address = {resolve(pointer), 0};
  for (const Instr *step; (step = address.base->definition); address.base = resolve(operand_of(step, 0))) {
    int64_t bytes = 0;
    if (step->op != OP_MEMBER && !(step->op == OP_OFFSET && const_get_int(resolve(operand_of(step, 1)), &bytes)))
      break;
    address.offset = (int64_t)((uint64_t)address.offset + (uint64_t)bytes);
  }
  return address;
}

Value *root_of(const Value *pointer)
{
  while (defined_by(pointer, OP_OFFSET) || defined_by(pointer, OP_MEMBER))
    pointer = operand_of(pointer->definition, 0);
  return (Value *)pointer;
}

Type access_type(const Instr *access)
{
  return (access->op == OP_LOAD ? result_of(access) : operand_of(access, 1))->type;
}

int64_t access_size(const Instr *access)
{
  int64_t size;
  if (access->op == OP_LOAD || access->op == OP_STORE)
    return type_size(access_type(access));
  return const_get_int(resolve(operand_of(access, 2)), &size) && size >= 0 ? size : UNKNOWN_SIZE;
}
