/* Show GCC that the iterations of an innermost loop are independent, where vectorize.c has left the loop to it.

   Accesses to one array a constant apart are judged here; different arrays of one region are compared before the
   loop, and a plain copy runs if they overlap. An independent reverse loop runs upward, which reorders only sums of
   adjoints.

   Needs:  finished nested form, with regions.
   Leaves: loops marked parallel, and tests to hoist. */
#include "analysis/address.h"
#include "analysis/affine.h"
#include "ir/clone.h"
#include "loops/loops.h"
#include "loops/sums.h"

enum { FEWEST_ITERATIONS = 8, MOST_ACCESSES = 96, MOST_TESTS = 96, TESTS_THAT_GCC_MAKES = 10 };

typedef struct Touch {
  Instr *instr;
  Pattern pattern;
  int64_t stride;
  unsigned array; /* the index of the first touch that is a constant away from this one */
} Touch;

typedef struct Plan {
  Module *module;
  Arena *arena;
  Instr *loop;
  LIST_OF(Touch) touches;
} Plan;

static bool gather_touches(Plan *plan)
{
  for_each_instr (instr, plan->loop->blocks[0]) {
    if (instr->op != OP_LOAD && instr->op != OP_STORE) {
      if (instr->op == OP_MATH || (!has_property(instr, IS_PURE) && instr->op != OP_YIELD))
        return false;
      continue;
    }
    Touch touch = {.instr = instr, .array = plan->touches.count};
    if (plan->touches.count == MOST_ACCESSES || !const_equals(*guard_of(instr), 1) || instr->access.is_volatile ||
        !find_pattern(&touch.pattern, instr, plan->loop) || !is_invariant_in(touch.pattern.base, plan->loop) ||
        !constant_difference(&touch.pattern.steps[0].stride, NULL, &touch.stride))
      return false;
    int64_t distance;
    for_each (other, plan->touches)
      if (other.array == other_at && move_together(&other.pattern, &touch.pattern) &&
          constant_difference(&touch.pattern.start, &other.pattern.start, &distance))
        touch.array = other_at;
    list_push(plan->arena, plan->touches, touch);
  }
  return true;
}

/* Whether two touches of one array meet in different iterations. */
static bool meet_later(const Touch *a, const Touch *b)
{
  int64_t distance, period = a->stride < 0 ? -a->stride : a->stride;
  constant_difference(&b->pattern.start, &a->pattern.start, &distance);
  int64_t a_size = access_size(a->instr), b_size = access_size(b->instr);
  if (!period)
    return distance < a_size && -distance < b_size;
  int64_t gap = (distance % period + period) % period;
  return distance ? gap < a_size || period - gap < b_size : period < a_size || period < b_size;
}

static bool conflict(const Touch *a, const Touch *b)
{
  return (a->instr->op == OP_STORE || b->instr->op == OP_STORE) && may_share_memory(a->instr, b->instr);
}

static bool has_dependent_iterations(const Plan *plan)
{
  for_each (a, plan->touches)
    for_each (b, plan->touches)
      if (a_at <= b_at && a.array == b.array && conflict(&a, &b) && meet_later(&a, &b))
        return true;
  return false;
}

static Extent array_extent(const Plan *plan, Builder *builder, unsigned array)
{
  Pattern lowest = plan->touches.items[array].pattern;
  int64_t low = 0, high = 0, distance;
  for_each (touch, plan->touches)
    if (touch.array == array &&
        constant_difference(&touch.pattern.start, &plan->touches.items[array].pattern.start, &distance)) {
      lowest = distance < low ? touch.pattern : lowest;
      low = distance < low ? distance : low;
      high = distance + access_size(touch.instr) > high ? distance + access_size(touch.instr) : high;
    }
  return build_extent(builder, &lowest, build_i64(builder, high - low));
}

typedef struct Pair {
  unsigned a, b;
} Pair;

typedef LIST_OF(Pair) PairList;

static PairList arrays_to_compare(const Plan *plan)
{
  PairList pairs = {0};
  bool *seen = arena_array(plan->arena, bool, plan->touches.count * plan->touches.count);
  for_each (a, plan->touches)
    for_each (b, plan->touches)
      if (a.array < b.array && conflict(&a, &b) && !seen[a.array * plan->touches.count + b.array]) {
        seen[a.array * plan->touches.count + b.array] = true;
        list_push(plan->arena, pairs, (Pair){a.array, b.array});
      }
  return pairs;
}

static Value *build_apart(const Plan *plan, PairList pairs)
{
  Builder builder = builder_before(plan->module, plan->loop);
  Extent *extents = arena_array(plan->arena, Extent, plan->touches.count);
  for_each (touch, plan->touches)
    if (touch.array == touch_at)
      extents[touch_at] = array_extent(plan, &builder, touch_at);
  Value *apart = const_bool(plan->module, true);
  for_each (pair, pairs)
    apart = build_binary(&builder, OP_AND, build_disjoint(&builder, extents[pair.a], extents[pair.b]), apart);
  return apart;
}

static bool reorder(Plan *plan)
{
  Instr *loop = plan->loop;
  int64_t count;
  if ((const_get_int(operand_of(loop, 0), &count) && count < FEWEST_ITERATIONS) || !gather_touches(plan) ||
      has_dependent_iterations(plan))
    return false;
  Map uses = count_uses(plan->arena, loop->blocks[0]);
  if (loop->descending && !carries_only_derivative_sums(&uses, loop))
    return false;
  PairList pairs = arrays_to_compare(plan);
  if (pairs.count > MOST_TESTS || (pairs.count && !loop->descending && pairs.count <= TESTS_THAT_GCC_MAKES / 2))
    return false;
  if (pairs.count)
    loop = version_loop(plan->module, loop, build_apart(plan, pairs), &(Map){.arena = plan->arena});
  loop->is_parallel = true;
  loop->descending = false;
  return pairs.count > 0;
}

bool reorder_loop(Function *function, Instr *loop)
{
  Arena scratch = {0};
  bool changed = reorder(&(Plan){.module = function->module, .arena = &scratch, .loop = loop});
  arena_free(&scratch);
  return changed;
}
