/* Find the loads that the reverse sweep may repeat: those whose region nothing writes from then on. */
#include "ad/sweep.h"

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

static void walk_backward(Sweep *sweep, const Block *block, WriteSet *later)
{
  for_each_instr_backward (instr, block) {
    if (instr->op == OP_IF) {
      for_each_owned_block (arm, instr)
        walk_backward(sweep, arm, later);
      continue;
    }
    add_nested_writes(sweep->arena, later, instr);
    if (is_loop(instr))
      note_loads(sweep, instr->blocks[0], later);
    else
      note_load(sweep, instr, later);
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
