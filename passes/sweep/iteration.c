/* Reverse one iteration of a loop as an outermost function, whose tape is taken back when it ends.

   Needs:  the iteration as a function, which may name the primal's values around it freely.
   Leaves: both sweeps in that function, which returns its primal results and then its linear parameters' adjoints. */
#include "analysis/address.h"
#include "runtime/runtime.h"
#include "shape/shape.h"
#include "sweep/sweep.h"

bool makes_shadow(const Sweep *sweep, const Instr *instr)
{
  return instr->op == OP_CALL && instr->operands.count > 1 && operand_of(instr, 1) == sweep->context &&
         routine_of(direct_callee(instr)) == RT_SHADOW_ON_TAPE;
}

/* A shadow that ends with the iteration need not be listed anywhere. */
static void unlist_shadows(const Sweep *sweep)
{
  Module *module = sweep->forward->module;
  Map regions = {.arena = sweep->arena};
  for_each_nested (instr, sweep->forward->body)
    if (has_property(instr, IS_ACCESS))
      map_put(&regions, root_of(operand_of(instr, 0)), instr->access.region);
  for_each_nested (instr, sweep->forward->body)
    if (makes_shadow(sweep, instr)) {
      Builder builder = builder_before(module, instr);
      Value *shadow = reserve_tape(sweep, &builder, operand_of(instr, 2));
      /* The reverse may reach it only through the result of a branch, which leaves its region unknown. */
      build_zero_fill(&builder, shadow, operand_of(instr, 2))->access.region = map_get(&regions, result_of(instr));
      replace_value(result_of(instr), shadow);
      remove_instr(instr);
    }
  resolve_all(sweep->forward->body);
}

static void reuse_tape(const Sweep *sweep)
{
  Block *body = sweep->forward->body;
  bool has_tape = false;
  for_each_nested (instr, body)
    has_tape |= instr->op == OP_CALL && routine_of(direct_callee(instr)) == RT_RESERVE;
  if (!has_tape)
    return;
  Builder start = builder_before(sweep->forward->module, body->first), end = builder_before(start.module, body->last);
  Value *mark = result_of(call_runtime(&start, RT_RESERVE, sweep->context, build_i64(&start, 0)));
  call_runtime(&end, RT_REWIND, sweep->context, mark);
}

Sweep *begin_iteration(const Sweep *outer, Function *iteration, Value **seeds)
{
  /* A tangent that is the constant zero is not marked as linear, so the seeds say which results are tangents. */
  bool *is_seeded = arena_array(outer->arena, bool, iteration->body->last->operands.count + 1);
  for (unsigned i = 0; i < iteration->body->last->operands.count; i++)
    is_seeded[i] = seeds[i] != NULL;
  Sweep *sweep = begin_sweep(outer->reversal, iteration, outer->context, true);
  sweep->seeds = seeds;
  sweep->reverse_part = outer->reverse_part;
  sweep->is_in_team = outer->is_in_team;
  sweep->linear_results = is_seeded;
  return sweep;
}

void reverse_with_adjoints(Sweep *sweep)
{
  sweep->reverse_part(sweep);
  for_each (adjoint, sweep->reverse->body->last->operands)
    add_operand(sweep->forward->module, sweep->forward->body->last, adjoint);
}

void reverse_iteration(Sweep *sweep)
{
  Function *iteration = sweep->forward;
  reverse_with_adjoints(sweep);
  unlist_shadows(sweep);
  reuse_tape(sweep);
  simplify(iteration);
  if (promote(iteration))
    simplify(iteration);
}
