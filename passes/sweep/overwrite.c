/* Find the loads that the reverse sweep may repeat: those whose region nothing writes from then on, but for
   writes that it undoes. */
#include "analysis/affine.h"
#include "sweep/sweep.h"

static void note_load(Sweep *sweep, const Instr *instr, const WriteSet *later)
{
  const Region *region = instr->op == OP_LOAD ? instr->access.region : NULL;
  if (region && (region->is_snapshot || (!region->is_transient && !may_overwrite(later, instr))))
    map_add(&sweep->reloadable, instr);
}

static void note_loads(Sweep *sweep, const Block *block, const WriteSet *later)
{
  for_each_nested (instr, block)
    note_load(sweep, instr, later);
}

static void note_write(const Sweep *sweep, const Instr *instr, WriteSet *later)
{
  if (!map_get(&sweep->undone, instr))
    add_own_writes(sweep->arena, later, instr);
}

static void walk_backward(Sweep *sweep, const Block *block, WriteSet *later)
{
  for_each_instr_backward (instr, block) {
    if (instr->op == OP_IF) {
      for_each_owned_block (arm, instr)
        walk_backward(sweep, arm, later);
      continue;
    }
    if (!is_loop(instr)) {
      note_write(sweep, instr, later);
      note_load(sweep, instr, later);
      continue;
    }
    for_each_nested (inner, instr->blocks[0])
      note_write(sweep, inner, later);
    note_loads(sweep, instr->blocks[0], later);
  }
}

void find_reloadable(Sweep *sweep)
{
  sweep->reloadable = (Map){.arena = sweep->arena};
  if (sweep->is_outermost)
    walk_backward(sweep, sweep->forward->body, &(WriteSet){0});
  else
    note_loads(sweep, sweep->forward->body, &sweep->reversal->everything);
}

Map find_wanted_loads(const Sweep *sweep)
{
  Arena *arena = sweep->arena;
  Map seen = {.arena = arena}, wanted = seen;
  ValueList work = {0};
  for_each_nested (instr, sweep->forward->body)
    if (has_property(instr, IS_PURE) && result_of(instr)->is_linear && instr->op != OP_SELECT)
      list_push(arena, work, list_last(instr->operands));
  for_each (value, work) {
    const Instr *instr = value->definition;
    if (!instr || value->is_linear || !is_float(value->type) || !map_add(&seen, value))
      continue;
    if (instr->op == OP_LOAD && !map_get(&sweep->reloadable, instr))
      map_add(&wanted, instr);
    if (has_property(instr, IS_PURE) && instr->op != OP_MATH)
      for_each (operand, instr->operands)
        list_push(arena, work, operand);
  }
  return wanted;
}

bool always_runs_in(const Instr *access, const Instr *nest)
{
  for (const Instr *owner = access; owner != nest;) {
    owner = owner->parent->owner;
    if (owner->op != OP_FOR || !is_invariant_in(operand_of(owner, 0), nest))
      return false;
  }
  return const_equals(*guard_of(access), 1) && access->access.region && !access->access.is_volatile;
}
