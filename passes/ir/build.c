#include "ir/build.h"

Builder builder_before(Module *module, Instr *instr)
{
  return (Builder){module, instr->parent, instr, instr->location, instr->site};
}

Builder builder_after(Module *module, Instr *instr)
{
  return (Builder){module, instr->parent, instr->next, instr->location, instr->site};
}

Builder builder_in(const Builder *outer, Block *block)
{
  Instr *terminator = block->last && has_property(block->last, IS_TERMINATOR) ? block->last : NULL;
  return (Builder){outer->module, block, terminator, outer->location, outer->site};
}

Instr *build_instr(Builder *builder, Op op, unsigned count, Value *const *operands)
{
  Instr *instr = new_instr(builder->module, op);
  instr->location = builder->location;
  instr->site = builder->site;
  for (unsigned i = 0; i < count; i++)
    add_operand(builder->module, instr, operands[i]);
  insert_instr(builder->block, builder->before, instr);
  return instr;
}

Value *build_unary(Builder *builder, Op op, Value *operand)
{
  return add_result(builder->module, build_op(builder, op, operand), operand->type);
}

Value *build_binary(Builder *builder, Op op, Value *left, Value *right)
{
  Instr *instr = build_op(builder, op, left, right);
  return add_result(builder->module, instr, has_property(instr, IS_COMPARISON) ? TY_BOOL : left->type);
}

Value *build_select(Builder *builder, Value *condition, Value *if_true, Value *if_false)
{
  return add_result(builder->module, build_op(builder, OP_SELECT, condition, if_true, if_false), if_true->type);
}

Value *build_convert(Builder *builder, Type type, Value *value)
{
  if (value->type == type)
    return value;
  if (type == TY_BOOL)
    return build_binary(builder, OP_NE, value, const_int(builder->module, value->type, 0));
  return add_result(builder->module, build_op(builder, OP_CONVERT, value), type);
}

Value *build_bitcast(Builder *builder, Type type, Value *value)
{
  return add_result(builder->module, build_op(builder, OP_BITCAST, value), type);
}

Value *build_offset(Builder *builder, Value *pointer, Value *bytes)
{
  return build_binary(builder, OP_OFFSET, pointer, bytes);
}

Value *build_offset_by(Builder *builder, Value *pointer, int64_t bytes)
{
  return bytes ? build_offset(builder, pointer, build_i64(builder, bytes)) : pointer;
}

Value *build_i64(Builder *builder, int64_t number)
{
  return const_int(builder->module, TY_I64, number);
}

Value *build_slot(Builder *builder, int64_t size, unsigned alignment, const Shape *shape)
{
  Instr *slot = build_instr(builder, OP_SLOT, 0, NULL);
  slot->size = size;
  slot->alignment = alignment;
  slot->shape = shape;
  Value *address = add_result(builder->module, slot, TY_PTR);
  address->pointee = shape;
  return address;
}

Value *build_scalar_slot(Builder *builder, Type type)
{
  return build_slot(builder, type_size(type), type_size(type), scalar_shape(type));
}

Value *build_load(Builder *builder, Type type, Value *address)
{
  return add_result(builder->module, build_op(builder, OP_LOAD, address, const_bool(builder->module, true)), type);
}

Instr *build_store(Builder *builder, Value *address, Value *value)
{
  return build_op(builder, OP_STORE, address, value, const_bool(builder->module, true));
}

Instr *build_zero_fill(Builder *builder, Value *address, Value *bytes)
{
  return build_op(builder, OP_FILL, address, const_int(builder->module, TY_U8, 0), bytes);
}

Instr *build_call(Builder *builder, Function *callee, unsigned count, Value *const *arguments)
{
  Instr *call = build_op(builder, OP_CALL, callee->symbol->address);
  for (unsigned i = 0; i < count; i++)
    add_operand(builder->module, call, arguments[i]);
  for_each (type, callee->result_types)
    add_result(builder->module, call, type);
  return call;
}

static Block *new_yielding_block(const Builder *builder, Instr *owner)
{
  Builder inner = builder_in(builder, new_block(builder->module, owner));
  build_instr(&inner, OP_YIELD, 0, NULL);
  return inner.block;
}

Instr *build_if(Builder *builder, Value *condition)
{
  Instr *branch = build_op(builder, OP_IF, condition);
  branch->blocks[0] = new_yielding_block(builder, branch);
  branch->blocks[1] = new_yielding_block(builder, branch);
  return branch;
}

Instr *build_loop(Builder *builder)
{
  Instr *loop = build_instr(builder, OP_LOOP, 0, NULL);
  loop->blocks[0] = new_yielding_block(builder, loop);
  add_operand(builder->module, loop->blocks[0]->last, const_bool(builder->module, false));
  return loop;
}

Instr *build_for(Builder *builder, Value *count)
{
  Instr *loop = build_op(builder, OP_FOR, count);
  loop->blocks[0] = new_yielding_block(builder, loop);
  add_parameter(builder->module, loop->blocks[0], TY_I64);
  return loop;
}

Value *add_if_result(Module *module, Instr *branch, Value *if_true, Value *if_false)
{
  Value *values[] = {if_true, if_false};
  for (unsigned arm = 0; arm < 2; arm++)
    if (branch->blocks[arm]->last->op == OP_YIELD)
      add_operand(module, branch->blocks[arm]->last, values[arm]);
  return add_result(module, branch, if_true->type);
}

Instr *build_jump(Builder *builder, Block *target)
{
  Instr *jump = build_instr(builder, OP_JUMP, 0, NULL);
  jump->blocks[0] = target;
  return jump;
}

Instr *build_branch(Builder *builder, Value *condition, Block *if_true, Block *if_false)
{
  Instr *branch = build_op(builder, OP_BRANCH, condition);
  branch->blocks[0] = if_true;
  branch->blocks[1] = if_false;
  return branch;
}
