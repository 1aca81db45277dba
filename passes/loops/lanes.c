/* Split sums of derivatives into partial sums, one for each vector lane.

   GCC keeps the order of a floating-point sum, which costs a vectorized loop one shuffle and one dependent addition
   for each element. A sum of derivatives has no order that the user wrote, so whole blocks of iterations add into a
   small array instead, and the loop itself runs what is left. The primal's sums keep their order.

   Needs:  parallel loops.
   Leaves: a nest for the whole blocks before each such loop. */
#include "ir/clone.h"
#include "loops/loops.h"
#include "remark.h"

enum { BLOCK_BYTES = 64, FEWEST_BLOCKS = 2 };

static unsigned count_uses(const Block *block, const Value *value)
{
  unsigned uses = 0;
  for_each_instr (instr, block)
    for_each (operand, instr->operands)
      uses += operand == value;
  return uses;
}

bool carries_only_sums(const Instr *loop)
{
  const Block *body = loop->blocks[0];
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried carried = carried_value(loop, i);
    const Value *value = *carried.next;
    while (value != carried.current && count_uses(body, value) == 1 && defining_block(value) == body &&
           (defined_by(value, OP_ADD) || defined_by(value, OP_SUB)))
      value = operand_of(value->definition, 0);
    if (value != carried.current || count_uses(body, value) != 1)
      return false;
  }
  return true;
}

/* Zero if there is nothing to split. */
static int64_t choose_lanes(const Instr *loop)
{
  unsigned size = 0;
  for (unsigned i = 0; loop->is_parallel && i < loop->results.count; i++) {
    const Value *sum = carried_value(loop, i).current;
    if (sum->is_derivative && sum->type != TY_F32 && sum->type != TY_F64)
      return 0;
    size = sum->is_derivative && type_size(sum->type) > size ? type_size(sum->type) : size;
  }
  int64_t count;
  if (!size || (const_get_int(operand_of(loop, 0), &count) && count < FEWEST_BLOCKS * BLOCK_BYTES / size))
    return 0;
  return carries_only_sums(loop) ? BLOCK_BYTES / size : 0;
}

typedef struct Lanes {
  Value *slot;
  Access access;
  Type type;
} Lanes;

static Value *lane_address(Builder *builder, Lanes lanes, Value *lane)
{
  return build_offset(builder, lanes.slot,
                      build_binary(builder, OP_MUL, lane, build_i64(builder, type_size(lanes.type))));
}

static Value *load_lane(Builder *builder, Lanes lanes, Value *lane)
{
  Value *value = build_load(builder, lanes.type, lane_address(builder, lanes, lane));
  value->definition->access = lanes.access;
  return value;
}

static Value *sum_lanes(Builder *builder, Lanes lanes, int64_t first, int64_t step, int64_t count)
{
  if (step == count)
    return load_lane(builder, lanes, build_i64(builder, first));
  Value *half = sum_lanes(builder, lanes, first, 2 * step, count);
  return build_binary(builder, OP_ADD, half, sum_lanes(builder, lanes, first + step, 2 * step, count));
}

/* Runs `blocks` blocks of the loop's iterations, and returns the nest. It carries what the loop does. */
static Instr *build_blocks(Builder *builder, Map *values, const Instr *loop, const Lanes *lanes, Value *blocks,
                           Value *width)
{
  Module *module = builder->module;
  Instr *outer = build_for(builder, blocks);
  Builder body = builder_in(builder, outer->blocks[0]);
  Value *start = build_binary(&body, OP_MUL, outer->blocks[0]->parameters.items[0], width);
  Instr *inner = build_for(&body, width);
  inner->is_parallel = true;
  body = builder_in(builder, inner->blocks[0]);
  Value *lane = inner->blocks[0]->parameters.items[0];
  map_put(values, loop->blocks[0]->parameters.items[0], build_binary(&body, OP_ADD, start, lane));
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried across = add_carried(module, outer, *carried_value(loop, i).first);
    Carried within = add_carried(module, inner, across.current);
    *across.next = within.last;
    map_put(values, carried_value(loop, i).current, lanes[i].slot ? load_lane(&body, lanes[i], lane) : within.current);
  }
  clone_contents(&body, values, loop->blocks[0]);
  for (unsigned i = 0; i < loop->results.count; i++) {
    Value *next = mapped_value(values, *carried_value(loop, i).next);
    if (lanes[i].slot)
      build_store(&body, lane_address(&body, lanes[i], lane), next)->access = lanes[i].access;
    else
      *carried_value(inner, i).next = next;
  }
  return outer;
}

static void split_sums(Module *module, Instr *loop, int64_t width, RegionPool *regions)
{
  remark_optimized(module, loop->location, "sum of derivatives split into %d partial sums", (int)width);
  Arena scratch = {0};
  Builder builder = builder_before(module, loop);
  Value *count = operand_of(loop, 0), *lane_count = build_i64(&builder, width);
  Value *blocks = build_binary(&builder, OP_DIV, count, lane_count);
  Instr *branch = build_if(&builder, build_binary(&builder, OP_LE, build_i64(&builder, FEWEST_BLOCKS), blocks));
  Builder arm = builder_in(&builder, branch->blocks[0]);
  Lanes *lanes = arena_array(&scratch, Lanes, loop->results.count);
  for_each (result, loop->results)
    if (carried_value(loop, result_at).current->is_derivative) {
      lanes[result_at] =
          (Lanes){build_slot(&arm, BLOCK_BYTES, BLOCK_BYTES, NULL), {.region = new_region(regions)}, result->type};
      build_zero_fill(&arm, lanes[result_at].slot, build_i64(&arm, BLOCK_BYTES))->access = lanes[result_at].access;
    }
  const Instr *nest = build_blocks(&arm, &(Map){.arena = &scratch}, loop, lanes, blocks, lane_count);
  for_each (sum, nest->results) {
    Value *total =
        lanes[sum_at].slot ? build_binary(&arm, OP_ADD, sum, sum_lanes(&arm, lanes[sum_at], 0, 1, width)) : sum;
    Value **first = carried_value(loop, sum_at).first;
    *first = add_if_result(module, branch, total, *first);
  }
  Value *done = add_if_result(module, branch, build_binary(&arm, OP_MUL, blocks, lane_count), build_i64(&arm, 0));
  loop->operands.items[0] = build_binary(&builder, OP_SUB, count, done);
  start_loop_at(module, loop, done);
  arena_free(&scratch);
}

bool split_sums_into_lanes(Function *function, RegionPool *regions)
{
  bool changed = false;
  for_each_nested (instr, function->body) {
    int64_t width = instr->op == OP_FOR ? choose_lanes(instr) : 0;
    if (width)
      split_sums(function->module, instr, width, regions);
    changed |= width != 0;
  }
  resolve_all(function->body);
  return changed;
}
