/* Keep one state for each time step, and have the reverse sweep run the step again from it.

   A step with several stages would otherwise keep a copy of an array for each. The forward loop loses its tangents and
   only saves what state.c found to be exposed. The reverse one runs the live part of the step on private copies, with a
   tape that it reuses, and then reverses that. Every live read gets what it got the first time, but for rounding: it
   reads what the step wrote or what was saved, and tests before the loop show that no other write reaches it. No branch
   or index depends on those floats, and the primal's memory is not written again.

   Needs:  an outermost sweep, linearized, with its reloadable loads.
   Leaves: a linear call in each such loop, which stands for the step's tangents and is transposed to a plain call.
           inline_steps takes that away. */
#include "loops/replay.h"

#include "analysis/address.h"
#include "ir/clone.h"
#include "loops/loops.h"
#include "remark.h"
#include "shape/shape.h"
#include "sweep/dump.h"

enum { MOST_TRIED = 16 };

/* The step that is run again. */
typedef struct Rerun {
  Function *function;
  Builder builder;
  Map values; /* of the loop's body */
} Rerun;

/* Of the exposed reads, or of all that is live. */
static Extent build_hull(Builder *builder, const Array *array, bool only_exposed)
{
  Extent hull = {0};
  Range joined = {0};
  for_each (visit, array->visits) {
    if (!(only_exposed ? visit->is_exposed : visit->is_live) || stretch_range(&joined, &visit->range))
      continue;
    if (joined.base)
      hull = join_extents(builder, hull, build_range(builder, &joined));
    joined = visit->range;
  }
  return join_extents(builder, hull, build_range(builder, &joined));
}

static Value *build_size(Builder *builder, Extent extent)
{
  return build_binary(builder, OP_SUB, extent.high, extent.low);
}

/* The address that stands for the root in a copy of the extent. */
static Value *build_root(Builder *builder, Value *copy, Extent extent)
{
  return build_offset(builder, copy, build_unary(builder, OP_NEG, extent.low));
}

static void copy_extent(Builder *builder, Value *to, Value *from, Extent extent, const Array *array,
                        const Region *region)
{
  Value *target = build_offset(builder, to, extent.low), *source = build_offset(builder, from, extent.low);
  Instr *copy = build_op(builder, OP_COPY, target, source, build_size(builder, extent));
  copy->access.region = region;
  copy->shape = scalar_shape(array->type);
}

static Value *rebase(Builder *builder, Value *address, Value *root)
{
  if (address == root_of(address))
    return root;
  Value *from = rebase(builder, operand_of(address->definition, 0), root);
  return defined_by(address, OP_OFFSET) ? build_offset(builder, from, operand_of(address->definition, 1)) : from;
}

/* Saves what the array exposes, in each step or once, and points the second run's accesses at private memory. */
static void make_private(Replay *replay, Rerun *rerun, const Array *array, const Map *copies)
{
  Sweep *sweep = replay->sweep;
  Module *module = rerun->builder.module;
  Instr *loop = replay->prover.loop;
  Region *region = new_region(sweep->reversal->regions);
  Builder saver = builder_before(module, array->is_state ? replay->start : loop);
  Value *root = NULL;
  Extent exposed = {0};
  if (array->is_exposed) {
    exposed = build_hull(&saver, array, true);
    root = build_root(&saver, reserve_tape(sweep, &saver, build_size(&saver, exposed)), exposed);
    copy_extent(&saver, root, array->root, exposed, array, region);
    note_on_tape(sweep, loop->location,
                 arena_printf(sweep->arena, "a copy of the part of %s%s%s that this loop reads, %s",
                              array->root->name ? "'" : "", array->root->name ? array->root->name : "an array",
                              array->root->name ? "'" : "",
                              array->is_state ? "for each iteration: the rest is computed again from it"
                                              : "each time it starts: its memory may be overwritten later"));
  }
  if (array->is_rebuilt) {
    Extent all = build_hull(&rerun->builder, array, false);
    Value *saved = root;
    region = new_region(sweep->reversal->regions);
    root = build_root(&rerun->builder, reserve_tape(sweep, &rerun->builder, build_size(&rerun->builder, all)), all);
    if (saved)
      copy_extent(&rerun->builder, root, saved, exposed, array, region);
  }
  for_each (visit, array->visits) {
    Instr *access = visit->is_live ? map_get(copies, visit->instr) : NULL;
    if (!access)
      continue;
    Builder builder = builder_before(module, access);
    access->operands.items[visit->operand] = rebase(&builder, operand_of(access, visit->operand), root);
    if (!visit->operand)
      access->access = (Access){.region = region, .is_unaligned = access->access.is_unaligned};
  }
}

/* Copies the loop's body, less the effects that are not live. It names the values around it freely, and returns the
   next tangents. `copies` gets the copy of each instruction. */
static Rerun copy_step(const Replay *replay, Map *copies)
{
  Module *module = replay->sweep->forward->module;
  const Instr *loop = replay->prover.loop;
  Function *step = new_variant(replay->sweep->forward, "step");
  Rerun rerun = {
      step, {module, step->body = new_block(module, NULL), .location = loop->location}, {.arena = copies->arena}};
  step->location = loop->location;
  clone_contents(&rerun.builder, &rerun.values, loop->blocks[0]);
  Instr *leave = build_instr(&rerun.builder, OP_RETURN, 0, NULL);
  for_each (result, loop->results)
    if (result->is_linear)
      add_operand(module, leave, mapped_value(&rerun.values, *carried_value(loop, result_at).next));
  const Instr *original = loop->blocks[0]->first;
  for_each_nested (copy, step->body) {
    map_put(copies, original, copy);
    copy->is_pinned = copy->access.is_volatile = false;
    if (has_property(copy, HAS_EFFECT) && !copy->is_linear && !map_get(&replay->live, original))
      remove_instr(copy);
    original = next_nested(original, loop->blocks[0]);
  }
  rerun.builder.before = step->body->first;
  return rerun;
}

/* Gives the step a parameter for each value from outside it, and the call that argument. */
static void close_step(Sweep *sweep, Function *step, Instr *call)
{
  Module *module = step->module;
  Map parameters = {.arena = sweep->arena};
  for_each_nested (instr, step->body)
    for_each (operand, instr->operands) {
      const Block *home = defining_block(operand);
      while (home && home->owner)
        home = enclosing_block(home);
      if (!home || home == step->body || operand == sweep->context)
        continue;
      if (!map_get(&parameters, operand)) {
        map_put(&parameters, operand, describe_as(add_parameter(module, step->body, operand->type), operand));
        add_operand(module, call, operand);
      }
      instr->operands.items[operand_at] = map_get(&parameters, operand);
    }
}

/* The call's results are the only tangents that the loop's body still makes. */
static void replace_tangents(Module *module, const Instr *loop, Instr *call)
{
  for_each_nested (instr, loop->blocks[0]) {
    if (instr != call && is_linear_instr(instr))
      remove_instr(instr);
    else if (instr != call)
      for_each (operand, instr->operands)
        if (operand->is_linear)
          instr->operands.items[operand_at] = undefined_value(module, operand->type);
  }
  for_each (result, loop->results)
    if (result->is_linear)
      (*carried_value(loop, result_at).next = add_result(module, call, result->type))->is_linear = true;
}

/* The loop itself goes on as the copy that runs if the tests hold, so that what is known of it stays true. */
static void make_tests(const Replay *replay)
{
  Instr *loop = replay->prover.loop;
  Builder builder = builder_before(replay->sweep->forward->module, loop);
  Value *holds = build_tests(&builder, &replay->prover);
  for_each (count, replay->counts)
    holds = build_binary(&builder, OP_AND, holds, build_binary(&builder, OP_LT, build_i64(&builder, 0), count));
  for_each (guard, replay->guards)
    holds = build_binary(&builder, OP_AND, holds, guard);
  Instr *fast = version_loop(builder.module, loop, holds, &(Map){.arena = replay->prover.arena});
  resolve_all(replay->sweep->forward->body);
  insert_instr(fast->parent, fast, loop);
  loop->results = fast->results;
  for_each (result, loop->results)
    result->definition = loop;
  remove_instr(fast);
}

static void rerun_steps(Replay *replay)
{
  Sweep *sweep = replay->sweep;
  Instr *loop = replay->prover.loop;
  Map copies = {.arena = replay->prover.arena};
  make_tests(replay);
  Rerun rerun = copy_step(replay, &copies);
  Function *step = rerun.function;
  replay->start = loop->blocks[0]->first;
  for_each (array, replay->arrays)
    if (array->is_live)
      make_private(replay, &rerun, array, &copies);

  Builder end = builder_before(step->module, loop->blocks[0]->last);
  Instr *call = build_op(&end, OP_CALL, step->symbol->address);
  call->is_linear = true;
  call->writes = arena_new(&step->module->arena, Writes);
  delete_dead_code(step);
  close_step(sweep, step, call);
  replace_tangents(step->module, loop, call);
  hoist_invariants(step);
  simplify(step);

  Value **seeds = arena_array(sweep->arena, Value *, call->results.count + 1);
  for_each (result, call->results)
    seeds[result_at] = add_parameter(step->module, step->body, result->type);
  Sweep *again = begin_iteration(sweep, step, seeds);
  again->is_rerun = true;
  reverse_iteration(again);
  map_put(&sweep->steps, step, again);
}

static bool try_replaying(Sweep *sweep, Instr *loop)
{
  Arena scratch = {0};
  Replay replay = {sweep, begin_prover(&scratch, loop), .live.arena = &scratch};
  replay.prover.may_test = true;
  bool is_replayed = find_state(&replay);
  if (is_replayed) {
    remark_optimized(sweep->forward->module, loop->location,
                     "this loop keeps one state for each step, and the reverse sweep runs the step again");
    rerun_steps(&replay);
  } else if (replay.obstacle) {
    tell_obstacle(sweep, loop, "this loop keeps more than one state for each step",
                  with_lines(sweep, replay.obstacle, loop, replay.culprit, NULL));
  }
  arena_free(&scratch);
  return is_replayed;
}

static bool may_be_time_loop(const Instr *loop)
{
  bool has_tangents = false;
  for_each_nested (instr, loop->blocks[0])
    has_tangents |= instr->is_linear;
  return has_tangents && has_inner_loops(loop) && !may_not_continue(loop);
}

static bool replay_in_block(Sweep *sweep, Block *block, unsigned *tried)
{
  bool changed = false;
  for_each_instr (instr, block) {
    if (instr->op == OP_IF)
      for_each_owned_block (arm, instr)
        changed |= !is_unlikely_block(arm) && replay_in_block(sweep, arm, tried);
    else if (instr->op == OP_FOR && may_be_time_loop(instr) && ++*tried <= MOST_TRIED)
      changed |= try_replaying(sweep, instr);
  }
  return changed;
}

bool replay_steps(Sweep *sweep)
{
  unsigned tried = 0;
  return sweep->is_outermost && !sweep->seeds && replay_in_block(sweep, sweep->forward->body, &tried);
}

void inline_steps(Sweep *sweep)
{
  if (!sweep->steps.count)
    return;
  for_each_nested (instr, sweep->forward->body) {
    const Function *step = called_function(instr);
    if (!step || !map_get(&sweep->steps, step))
      continue;
    for_each (parameter, step->body->parameters)
      replace_value(parameter, operand_of(instr, 1 + parameter_at));
    for_each (result, instr->results)
      replace_value(result, operand_of(step->body->last, result_at));
    splice_block(step->body, instr);
    remove_instr(instr);
  }
  resolve_all(sweep->forward->body);
}
