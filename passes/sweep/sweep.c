#include "sweep/sweep.h"

#include "analysis/place.h"
#include "ir/clone.h"
#include "runtime/runtime.h"

/* GCC's time grows with the number of live variables times the number of blocks that they live through. */
enum { MOST_INSTRS_FOR_VARIABLES = 1200 };

static const bool *linear_flags(Arena *arena, ValueList values)
{
  bool *flags = arena_array(arena, bool, values.count);
  for_each (value, values)
    flags[value_at] = value->is_linear;
  return flags;
}

Sweep *begin_sweep(Reversal *reversal, Function *forward, Value *context, bool is_outermost)
{
  Arena *arena = reversal->arena;
  Sweep *sweep = arena_new(arena, Sweep);
  ValueList returned = forward->body->last->operands;
  *sweep = (Sweep){.arena = arena,
                   .reversal = reversal,
                   .forward = forward,
                   .reverse = new_variant(forward, "reverse"),
                   .is_outermost = is_outermost,
                   .has_record = !is_outermost || count_outside_loops(forward->body) > MOST_INSTRS_FOR_VARIABLES,
                   .context = context,
                   .linear_parameters = linear_flags(arena, forward->body->parameters),
                   .linear_results = linear_flags(arena, returned),
                   .result_count = returned.count,
                   .mirrors.arena = arena,
                   .undone.arena = arena,
                   .undos.arena = arena,
                   .steps.arena = arena,
                   .searches.arena = arena,
                   .reloadable.arena = arena};
  return sweep;
}

Value *reserve_tape(const Sweep *sweep, Builder *builder, Value *bytes)
{
  if (known_multiple(bytes) % TAPE_ALIGNMENT) {
    bytes = build_binary(builder, OP_ADD, bytes, build_i64(builder, TAPE_ALIGNMENT - 1));
    bytes = build_binary(builder, OP_AND, bytes, build_i64(builder, -TAPE_ALIGNMENT));
  }
  return result_of(call_runtime(builder, RT_RESERVE, sweep->context, bytes));
}

void remove_tangents(Module *module, Block *block)
{
  for_each_nested (instr, block)
    if (is_linear_instr(instr))
      remove_instr(instr);
    else
      for_each (operand, instr->operands)
        if (operand->is_linear)
          instr->operands.items[operand_at] = undefined_value(module, operand->type);
  for_each_nested (instr, block) {
    for_each (result, instr->results)
      result->is_linear = false;
    for_each_owned_block (owned, instr)
      for_each (parameter, owned->parameters)
        parameter->is_linear = false;
  }
}

Value *trip_count(Module *module, Instr *loop)
{
  if (loop->op == OP_FOR)
    return operand_of(loop, 0);
  Builder end = builder_before(module, loop->blocks[0]->last);
  Carried counter = add_carried(module, loop, build_i64(&end, 0));
  *counter.next = build_binary(&end, OP_ADD, counter.current, build_i64(&end, 1));
  return counter.last;
}
