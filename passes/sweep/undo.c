/* Keep what stores overwrite rather than what loads read, where the loads are in deeper loops than the stores.

   A factorization reads n^3 elements and writes n^2, and an iterative solver reads a whole sparse matrix for each
   vector that it writes. The reverse sweep puts each old value back as it passes the store, so at the mirror of a load
   memory is as the load saw it, whatever the indices and however the arguments overlap. A load may be repeated if every
   later write that may reach it is undone, and none of those comes before the last use that the reverse sweep has for
   it.

   Only memory that the function wrote is written, and no other thread may look: a call that might let one is a write
   that cannot be undone. What outlives the sweep gets its final values again at the end (redo.c).

   Needs:  an outermost sweep, linearized, with its reloadable loads.
   Leaves: loads of old values that only the transposer will use, so nothing may simplify before it. */
#include "sweep/undo.h"

#include "analysis/address.h"
#include "analysis/affine.h"
#include "runtime/runtime.h"

#include "remark.h"

enum { MOST_JOURNALS = 12, MOST_WRITES = 64 };

typedef struct Planner {
  Sweep *sweep;
  Module *module;
  InstrList all; /* in order */
  Map wanted;
  Map freed;   /* the call that frees each block at the end */
  Map rewound; /* the blocks that take back their tape, as a fused iteration does */
} Planner;

static unsigned depth_of(const Instr *instr)
{
  const Instr *loop = enclosing_loop(instr->parent);
  return loop ? 1 + depth_of(loop) : 0;
}

static bool may_reach(Arena *arena, const Instr *write, const Instr *load)
{
  WriteSet writes = {0};
  add_own_writes(arena, &writes, write);
  return may_overwrite(&writes, load);
}

/* An iteration's memory is there for the next one. */
static bool dies_with_sweep(const Planner *planner, const Instr *write)
{
  const Value *root = root_of(operand_of(write, 0));
  const Instr *release = map_get(&planner->freed, root);
  const Block *block = write->parent;
  while (release && block && block != release->parent)
    block = enclosing_block(block);
  return !planner->sweep->seeds && (defined_by(root, OP_SLOT) || defined_by(root, OP_ALLOCA) || (release && block));
}

/* The old value would be kept on tape that is gone before the reverse sweep. */
static bool is_on_rewound_tape(const Planner *planner, const Instr *write)
{
  for (const Block *block = write->parent; block; block = enclosing_block(block))
    if (map_get(&planner->rewound, block))
      return true;
  return false;
}

static bool can_undo(const Planner *planner, const Instr *write, const Instr *load)
{
  if (is_on_rewound_tape(planner, write))
    return false;
  if (!has_property(write, IS_ACCESS) || write->access.is_volatile || write->access.region != load->access.region)
    return false;
  return write->op == OP_STORE ? access_type(write) == access_type(load) : dies_with_sweep(planner, write);
}

static bool is_alike(const Instr *instr, const Instr *load)
{
  return instr->access.region == load->access.region && access_type(instr) == access_type(load) &&
         !instr->access.alias_type == !load->access.alias_type;
}

/* The position of the first outermost loop from which on it pays to undo what may reach such loads, or the end. A copy
   counts as a loop. The general copies of loops only follow the others. */
static unsigned choose_start(const Planner *planner, Journal *journal)
{
  unsigned start = planner->all.count, deepest_write = 0, writes = 0;
  const Instr *deepest = NULL, *load = journal->load;
  for (unsigned i = planner->all.count; i-- > 0;) {
    const Instr *instr = planner->all.items[i];
    if (may_reach(planner->sweep->arena, instr, load)) {
      if (!can_undo(planner, instr, load) || ++writes > MOST_WRITES)
        break;
      unsigned depth = depth_of(instr) + (instr->op != OP_STORE);
      deepest_write = depth > deepest_write ? depth : deepest_write;
    }
    if (map_get(&planner->wanted, instr) && is_alike(instr, load) &&
        (start < planner->all.count || !is_unlikely_block(instr->parent)) &&
        (!deepest || depth_of(instr) > depth_of(deepest)))
      deepest = instr;
    if (!is_loop(instr) || depth_of(instr))
      continue;
    if (deepest && depth_of(deepest) > deepest_write) {
      start = i;
      journal->load = deepest;
    }
    deepest = NULL;
  }
  return start;
}

static void add_undo(Sweep *sweep, const Instr *at, Undo undo)
{
  Undo *added = arena_new(sweep->arena, Undo);
  *added = undo;
  added->next = map_get(&sweep->undos, at);
  map_put(&sweep->undos, at, added);
}

/* Whether the nest is sure to store to one run of neighbouring elements, if all its loops run. */
static bool fills_run(Pattern *pattern, const Instr *store, const Instr *nest)
{
  int64_t stride;
  return always_runs_in(store, nest) && find_pattern(pattern, store, nest) && is_invariant_in(pattern->base, nest) &&
         (!pattern->step_count ||
          (pattern->step_count == 1 && constant_difference(&pattern->steps[0].stride, NULL, &stride) &&
           (stride == access_size(store) || stride == -access_size(store))));
}

/* The final values are noted once for the largest nest that stores to one run, or else at each store. */
static void plan_redoing(const Planner *planner, Journal *journal, Instr *store)
{
  Instr *nest = store;
  Pattern pattern, wider;
  while (enclosing_loop(nest->parent) && fills_run(&wider, store, enclosing_loop(nest->parent))) {
    nest = enclosing_loop(nest->parent);
    pattern = wider;
  }
  Builder builder = builder_before(planner->module, nest);
  Value *zero = build_i64(&builder, 0), *address = operand_of(store, 0);
  Value *guard = *guard_of(store), *count = NULL;
  if (nest != store) {
    address = build_offset(&builder, pattern.base, build_extent(&builder, &pattern, zero).low);
    count = pattern.step_count ? operand_of(pattern.steps[0].loop, 0) : NULL;
  }
  for (const Instr *loop = store; loop != nest;) {
    loop = loop->parent->owner;
    guard = build_binary(&builder, OP_AND, build_binary(&builder, OP_LT, zero, operand_of(loop, 0)), guard);
  }
  add_undo(planner->sweep, nest, (Undo){NULL, journal, store, address, .guard = guard, .count = count});
}

static void plan_write(const Planner *planner, Journal *journal, Instr *write)
{
  Sweep *sweep = planner->sweep;
  Builder builder = builder_before(planner->module, write);
  Value *address = operand_of(write, 0), *old;
  if (write->op == OP_STORE) {
    Instr *load = build_op(&builder, OP_LOAD, address, *guard_of(write));
    load->access = write->access;
    old = add_result(planner->module, load, access_type(write));
  } else {
    old = reserve_tape(sweep, &builder, operand_of(write, 2));
    Instr *copy = build_op(&builder, OP_COPY, old, address, operand_of(write, 2));
    copy->access.region = new_region(sweep->reversal->regions);
    copy->shape = write->shape;
  }
  map_add(&sweep->undone, write);
  map_add(&sweep->undone, old);
  add_undo(sweep, write, (Undo){NULL, journal, write, address, .old = old});
  if (!dies_with_sweep(planner, write))
    plan_redoing(planner, journal, write);
}

static void plan_journal(Planner *planner, const Instr *load)
{
  Sweep *sweep = planner->sweep;
  Journal *journal = arena_new(sweep->arena, Journal);
  journal->load = load;
  unsigned start = choose_start(planner, journal);
  if (start == planner->all.count)
    return;
  journal->records = new_region(sweep->reversal->regions);
  list_push(sweep->arena, sweep->journals, journal);
  for_each (instr, planner->all)
    if (instr_at >= start && !map_get(&sweep->undone, instr) && may_reach(sweep->arena, instr, load))
      plan_write(planner, journal, instr);
  remark_optimized(planner->module, journal->load->location,
                   "the reverse sweep undoes later stores, and so repeats this load instead of keeping it");
}

typedef struct Uses {
  Map ends; /* the position of the last instruction that each holds, or its own */
  Map last; /* the position by which the reverse sweep may first compute each value again */
} Uses;

/* A value is computed again in the mirror of its own block, ahead of all of the instruction that holds the use. */
static void note_use(Uses *uses, const Value *value, const Instr *user, unsigned position)
{
  if (!value || !value->definition)
    return;
  for (; user->parent != value->definition->parent && user->parent->owner; position = 0)
    user = user->parent->owner;
  position = position > map_number(&uses->ends, user) ? position : map_number(&uses->ends, user);
  if (position > map_number(&uses->last, value))
    map_put_number(&uses->last, value, position);
}

static void note_uses(const Sweep *sweep, Uses *uses, const Instr *instr)
{
  bool may_repeat = (has_property(instr, IS_PURE) || instr->op == OP_LOAD) && !is_linear_instr(instr);
  unsigned position = may_repeat ? map_number(&uses->last, result_of(instr)) : 0;
  for_each (operand, instr->operands)
    if (position || is_linear_instr(instr) || (operand_at == 0 && has_property(instr, OWNS_BLOCKS)) ||
        (operand_at == 2 && map_get(&sweep->undone, instr)))
      note_use(uses, operand, instr, position);
  for (const Undo *undo = map_get(&sweep->undos, instr); undo; undo = undo->next) {
    note_use(uses, undo->address, instr, 0);
    note_use(uses, undo->guard, instr, 0);
    note_use(uses, undo->count, instr, 0);
    note_use(uses, undo->old, instr, 0);
  }
}

static unsigned count_owned(const Instr *instr)
{
  unsigned count = 0;
  for_each_owned_block (block, instr)
    count += count_instrs(block);
  return count;
}

static void widen_reloadable(Sweep *sweep)
{
  Map empty = {.arena = sweep->arena}, always = sweep->reloadable, next_undone = empty;
  Uses uses = {empty, empty};
  InstrList all = all_instrs(sweep->arena, sweep->forward);
  find_reloadable(sweep);
  for_each (instr, all)
    map_put_number(&uses.ends, instr, instr_at + 1 + count_owned(instr));
  for (unsigned position = all.count; position; position--) {
    const Instr *instr = all.items[position - 1];
    note_uses(sweep, &uses, instr);
    if (map_get(&sweep->undone, instr))
      map_put_number(&next_undone, instr->access.region, position);
    if (!map_get(&sweep->reloadable, instr) || map_get(&always, instr))
      continue;
    unsigned next = map_number(&next_undone, instr->access.region);
    if (next && next <= map_number(&uses.last, result_of(instr)))
      map_put(&sweep->reloadable, instr, NULL);
  }
}

void plan_undoing(Sweep *sweep)
{
  if (!sweep->is_outermost || sweep->is_rerun)
    return;
  Planner planner = {sweep,
                     sweep->forward->module,
                     all_instrs(sweep->arena, sweep->forward),
                     find_wanted_loads(sweep),
                     {.arena = sweep->arena},
                     {.arena = sweep->arena}};
  InstrList kinds = {0};
  for_each (instr, planner.all) {
    if (routine_of(called_function(instr)) == RT_DEFER_FREE && operand_of(instr, 1) == sweep->context)
      map_put(&planner.freed, operand_of(instr, 2), instr);
    if (routine_of(called_function(instr)) == RT_REWIND && operand_of(instr, 1) == sweep->context)
      map_add(&planner.rewound, instr->parent);
    bool is_new = map_get(&planner.wanted, instr) && instr->access.region && !instr->access.region->is_transient &&
                  !instr->access.is_volatile && depth_of(instr) && kinds.count < MOST_JOURNALS;
    for_each (kind, kinds)
      is_new = is_new && kind->access.region != instr->access.region;
    if (is_new)
      list_push(sweep->arena, kinds, instr);
  }
  for_each (kind, kinds)
    plan_journal(&planner, kind);
  if (sweep->journals.count)
    widen_reloadable(sweep);
}
