/* The order of the optional passes that run on finished derivatives, and what they share. */
#include "analysis/address.h"
#include "loops/loops.h"
#include "remark.h"
#include "runtime/runtime.h"
#include "shape/shape.h"

enum { LONGEST_INLINED = 600 };

typedef bool LoopPass(Function *function, Instr *loop);

static const struct {
  Optimization name;
  LoopPass *run;
} passes[] = {{OPTIMIZE_JAM, jam_loop},
              {OPTIMIZE_COLLECT, collect_sums},
              {OPTIMIZE_VECTORIZE, vectorize_loop},
              {OPTIMIZE_REORDER, reorder_loop}};

void start_loop_at(Module *module, Instr *loop, Value *start)
{
  Block *body = loop->blocks[0];
  Value *whole = body->parameters.items[0], *index = body->parameters.items[0] = new_value(module, TY_I64);
  index->parameter_of = body;
  Builder builder = builder_before(module, body->first);
  replace_value(whole, build_binary(&builder, OP_ADD, start, index));
}

bool has_inner_loops(const Instr *owner)
{
  for_each_owned_block (block, owner)
    for_each_nested (instr, block)
      if (is_loop(instr))
        return true;
  return false;
}

const Instr *reservation_of(const Instr *access)
{
  const Instr *call = root_of(operand_of(access, 0))->definition;
  const Function *callee = call ? called_function(call) : NULL;
  return callee && routine_of(callee) == RT_RESERVE ? call : NULL;
}

bool are_separate_reservations(const Instr *a, const Instr *b)
{
  return reservation_of(a) && reservation_of(b) && reservation_of(a) != reservation_of(b);
}

void keep_rounding(Function *function)
{
  if (function->keeps_rounding || !function->body || function->blocks.count)
    return;
  function->keeps_rounding = true;
  for_each_nested (instr, function->body) {
    instr->is_exact |= instr->op == OP_SCALE;
    for_each_owned_block (block, instr)
      for_each (parameter, block->parameters)
        parameter->is_derivative = false;
    Function *callee = called_function(instr);
    if (callee && !callee->symbol->origin)
      keep_rounding(callee);
  }
}

/* Outer loops first. The general copies of loops are not worth the code. */
static bool run_in_block(Function *function, Block *block, LoopPass *run)
{
  bool changed = false;
  for_each_instr (instr, block) {
    resolve_operands(instr);
    if (instr->op == OP_FOR && instr->blocks[0]->last->op == OP_YIELD && !instr->lanes && !instr->is_remainder) {
      resolve_all(instr->blocks[0]);
      changed |= run(function, instr);
    }
    for_each_owned_block (inner, instr)
      if (!instr->is_unlikely || inner != instr->blocks[0])
        changed |= run_in_block(function, inner, run);
  }
  return changed;
}

/* Not `tidy`, which would merge accesses: sums in memory are known by their loads, and lanes rely on their order. */
static bool settle(Function *function)
{
  simplify(function);
  if (hoist_invariants(function))
    simplify(function);
  return true;
}

/* Its call costs a good part of what it does. */
static bool is_short_leaf(const Function *function)
{
  for_each_nested (instr, function->body)
    if (is_loop(instr) || (instr->op == OP_CALL && routine_of(called_function(instr)) != RT_STOP))
      return false;
  return count_instrs(function->body) <= LONGEST_INLINED;
}

static void speed_up_straight_code(Function *function)
{
  const Module *module = function->module;
  if (function->is_derivative)
    function->is_inline = is_enabled(module, OPTIMIZE_INLINE) && is_short_leaf(function);
  bool changed = is_enabled(module, OPTIMIZE_NULLS) && read_nulls_as_zeros(function);
  changed |= is_enabled(module, OPTIMIZE_FINITE) && assume_finite_partials(function);
  if (changed) {
    resolve_all(function->body);
    delete_dead_code(function);
  }
}

void speed_up_loops(Function *function)
{
  const Module *module = function->module;
  if (function->is_light)
    return;
  bool changed = is_enabled(module, OPTIMIZE_ZEROS) && drop_idle_stores(function) && settle(function);
  for (unsigned i = 0; i < countof(passes); i++)
    changed |=
        is_enabled(module, passes[i].name) && run_in_block(function, function->body, passes[i].run) && settle(function);
  if (changed)
    seal_addresses(function);
  speed_up_straight_code(function);
  if (is_enabled(module, OPTIMIZE_OUTLINE))
    outline_general_copies(function);
}
