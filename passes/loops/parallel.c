/* Show that the iterations of innermost loops are independent, so that GCC vectorizes them.

   Accesses to one array a constant apart are judged here; different arrays of one region are compared before the
   loop, and a plain copy runs if they overlap. An independent reverse loop runs upward, which reorders only sums of
   adjoints. The reverse of a stencil adds to each element from several iterations: all but one of those additions go
   to buffers, a strip at a time, and are added by loops of their own.

   Needs:  finished nested form, with regions.
   Leaves: loops marked parallel, and tests to hoist. */
#include "analysis/address.h"
#include "analysis/affine.h"
#include "ir/clone.h"
#include "loops/loops.h"

enum {
  FEWEST_ITERATIONS = 8,
  MOST_ACCESSES = 96,
  MOST_TESTS = 96,
  TESTS_THAT_GCC_MAKES = 10,
  STRIP = 256,
  LARGEST_FLOAT = 16
};

typedef struct Touch {
  Instr *instr;
  Pattern pattern;
  int64_t stride;
  unsigned array; /* the index of the first touch that is a constant away from this one */
  bool is_summed; /* it is the load or the store of `memory += amount`, and the load has no other use */
  bool is_deferred;
} Touch;

typedef struct Plan {
  Module *module;
  Arena *arena;
  Instr *loop;
  LIST_OF(Touch) touches;
  Map uses;
  unsigned deferred;
} Plan;

static bool gather_touches(Plan *plan)
{
  for_each_instr (instr, plan->loop->blocks[0]) {
    for_each (operand, instr->operands)
      map_put_number(&plan->uses, operand, map_number(&plan->uses, operand) + 1);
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

/* What is added to `start` to give `sum`, if neither has another use. */
static Value *amount_added(const Plan *plan, const Value *sum, const Value *start)
{
  const Instr *add = defined_by(sum, OP_ADD);
  if (!add || map_number(&plan->uses, sum) != 1 || map_number(&plan->uses, start) != 1)
    return NULL;
  return operand_of(add, 0) == start ? operand_of(add, 1) : NULL;
}

/* Only shadows are summed in any order. */
static void find_sums(Plan *plan)
{
  for (unsigned i = 1; i < plan->touches.count && plan->loop->descending; i++) {
    Touch *load = &plan->touches.items[i - 1], *store = load + 1;
    const Region *region = load->instr->access.region;
    if (load->instr->op == OP_LOAD && store->instr->op == OP_STORE && region && !region->shadow &&
        operand_of(load->instr, 0) == operand_of(store->instr, 0) &&
        amount_added(plan, operand_of(store->instr, 1), result_of(load->instr)))
      load->is_summed = store->is_summed = true;
  }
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

/* Returns false if the iterations depend on each other in a way that deferring sums does not cure. */
static bool settle_arrays(Plan *plan)
{
  for (unsigned i = 0; i < plan->touches.count; i++)
    for (unsigned j = 0; j <= i; j++) {
      Touch *later = &plan->touches.items[i];
      const Touch *earlier = &plan->touches.items[j];
      if (later->array != earlier->array || !conflict(earlier, later) || !meet_later(earlier, later))
        continue;
      if (!earlier->is_summed || !later->is_summed || !later->stride || i == j)
        return false;
      if (later->instr->op == OP_STORE && !earlier->is_deferred && !later->is_deferred) {
        later[-1].is_deferred = later->is_deferred = true;
        plan->deferred++;
      }
    }
  return true;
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

/* Stack memory that all of a function's loops share. */
typedef struct Buffers {
  Function *function;
  RegionPool *regions;
  ValueList slots;
  RegionList slot_regions;
} Buffers;

static void need_buffer(Buffers *buffers, unsigned index)
{
  Module *module = buffers->function->module;
  Builder builder = builder_before(module, buffers->function->body->first);
  if (index < buffers->slots.count)
    return;
  list_push(&module->arena, buffers->slots, build_slot(&builder, (int64_t)STRIP * LARGEST_FLOAT, 64, NULL));
  list_push(&module->arena, buffers->slot_regions, new_region(buffers->regions));
}

static Value *element(Builder *builder, Value *base, Value *index, int64_t stride)
{
  return build_offset(builder, base, build_binary(builder, OP_MUL, index, build_i64(builder, stride)));
}

void start_loop_at(Module *module, Instr *loop, Value *start)
{
  Block *body = loop->blocks[0];
  Value *whole = body->parameters.items[0], *index = body->parameters.items[0] = new_value(module, TY_I64);
  index->parameter_of = body;
  Builder builder = builder_before(module, body->first);
  replace_value(whole, build_binary(&builder, OP_ADD, start, index));
}

/* Splits a loop into strips, which it becomes the body of. Returns the index at which its strip starts. */
static Value *cut_into_strips(Module *module, Instr *loop)
{
  Builder builder = builder_before(module, loop);
  Value *count = operand_of(loop, 0), *strip = build_i64(&builder, STRIP);
  Value *rounded = build_binary(&builder, OP_ADD, count, build_i64(&builder, STRIP - 1));
  Instr *outer = build_for(&builder, build_binary(&builder, OP_DIV, rounded, strip));
  builder = builder_in(&builder, outer->blocks[0]);
  Value *start = build_binary(&builder, OP_MUL, outer->blocks[0]->parameters.items[0], strip);
  loop->operands.items[0] = build_binary(&builder, OP_MIN, build_binary(&builder, OP_SUB, count, start), strip);
  move_instr(builder.block, builder.before, loop);
  ValueList results = loop->results;
  loop->results = (ValueList){0};
  for_each (result, results) {
    Carried carried = add_carried(module, outer, operand_of(loop, 1 + result_at));
    loop->operands.items[1 + result_at] = carried.current;
    *carried.next = add_result(module, loop, result->type);
    replace_value(result, carried.last);
  }
  start_loop_at(module, loop, start);
  return start;
}

static void defer_sum(const Plan *plan, const Touch *touch, Instr *store, Value *start, Value *buffer, Access in_buffer)
{
  Instr *loop = store->parent->owner;
  Value *amount = operand_of(operand_of(store, 1)->definition, 1);
  int64_t size = access_size(store);
  Builder builder = builder_before(plan->module, store);
  build_store(&builder, element(&builder, buffer, loop->blocks[0]->parameters.items[0], size), amount)->access =
      in_buffer;
  remove_instr(store);

  builder = builder_after(plan->module, loop);
  Pattern first = {.base = touch->pattern.base, .start = touch->pattern.start};
  Value *base = build_offset(&builder, first.base, build_extent(&builder, &first, build_i64(&builder, size)).low);
  base = element(&builder, base, start, touch->stride);
  Instr *adding = build_for(&builder, operand_of(loop, 0));
  adding->is_parallel = true;
  builder = builder_in(&builder, adding->blocks[0]);
  Value *index = adding->blocks[0]->parameters.items[0], *address = element(&builder, base, index, touch->stride);
  Value *old = build_load(&builder, amount->type, address);
  Value *more = build_load(&builder, amount->type, element(&builder, buffer, index, size));
  more->definition->access = in_buffer;
  old->definition->access = build_store(&builder, address, build_binary(&builder, OP_ADD, old, more))->access =
      store->access;
}

static void defer_sums(const Plan *plan, Instr *loop, Buffers *buffers)
{
  Value *start = cut_into_strips(plan->module, loop);
  unsigned next_touch = 0, used = 0;
  for_each_instr (instr, loop->blocks[0]) {
    const Touch *touch = has_property(instr, IS_ACCESS) ? &plan->touches.items[next_touch++] : NULL;
    if (touch && touch->is_deferred && instr->op == OP_STORE) {
      need_buffer(buffers, used);
      defer_sum(plan, touch, instr, start, buffers->slots.items[used],
                (Access){.region = buffers->slot_regions.items[used]});
      used++;
    }
  }
}

static bool parallelize(Plan *plan, Buffers *buffers)
{
  Instr *loop = plan->loop;
  int64_t count;
  if ((const_get_int(operand_of(loop, 0), &count) && count < FEWEST_ITERATIONS) || !gather_touches(plan))
    return false;
  find_sums(plan);
  if (!settle_arrays(plan) || (loop->descending && !carries_only_sums(loop)))
    return false;
  PairList pairs = arrays_to_compare(plan);
  if (pairs.count > MOST_TESTS || (pairs.count && !loop->descending && pairs.count <= TESTS_THAT_GCC_MAKES / 2))
    return false;
  if (pairs.count)
    loop = version_loop(plan->module, loop, build_apart(plan, pairs), &(Map){.arena = plan->arena});
  loop->is_parallel = true;
  loop->descending = false;
  if (plan->deferred)
    defer_sums(plan, loop, buffers);
  return true;
}

static bool parallelize_in_block(Buffers *buffers, Block *block)
{
  bool changed = false;
  for_each_instr (instr, block) {
    resolve_operands(instr);
    for_each_owned_block (inner, instr)
      if (!instr->is_unlikely || inner != instr->blocks[0])
        changed |= parallelize_in_block(buffers, inner);
    if (instr->op == OP_FOR) {
      Arena scratch = {0};
      changed |= parallelize(&(Plan){buffers->function->module, &scratch, instr, .uses.arena = &scratch}, buffers);
      arena_free(&scratch);
    }
  }
  return changed;
}

bool parallelize_loops(Function *function, RegionPool *regions)
{
  bool changed = parallelize_in_block(&(Buffers){.function = function, .regions = regions}, function->body);
  resolve_all(function->body);
  return changed;
}
