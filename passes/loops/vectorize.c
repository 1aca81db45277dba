/* Run innermost loops on vectors, whatever GCC's own vectorizer would make of them at this level.

   A loop becomes one over whole vectors, perhaps one over short vectors, and the loop itself for what is left. If a
   test finds that its arrays overlap, all is left. A loop with `lanes` runs that many iterations together, an
   instruction at a time and upward, which is legal because:
   - no iteration of a block touches what another writes, and in a descending loop no iteration at all does;
   - except that additions to a shadow may meet, since each stays whole and their order only changes rounding;
   - all that it carries are sums. One of derivatives is split by lane, and any other takes its terms in order.

   Needs:  finished nested form, with regions.
   Leaves: loops with `lanes`, whose accesses no later pass may merge or reorder; tests to hoist and simplify. */
#include "analysis/address.h"
#include "host.h"
#include "ir/clone.h"
#include "loops/loops.h"
#include "loops/streams.h"
#include "loops/sums.h"
#include "remark.h"

enum { FEWEST_ITERATIONS = 8, LONGEST_BODY = 600, SHORT_LANES = 4, MOST_ACCESSES_FOR_SHORT = 12 };

static bool has_lanes(Type type)
{
  return type == TY_F32 || type == TY_F64;
}

/* The type of the floats that a condition was made by comparing; TY_COUNT if they differ, or are not in the loop. */
static Type compared_type(const Value *condition, const Instr *loop)
{
  const Instr *instr = condition->definition;
  if (is_invariant_in(condition, loop) || !instr)
    return TY_COUNT;
  if (has_property(instr, IS_COMPARISON))
    return operand_of(instr, 0)->type;
  if (instr->op != OP_AND && instr->op != OP_OR && instr->op != OP_NOT)
    return TY_COUNT;
  Type type = compared_type(operand_of(instr, 0), loop);
  return instr->op == OP_NOT || compared_type(operand_of(instr, 1), loop) == type ? type : TY_COUNT;
}

/* Integers may only make addresses, which are computed for the first lane. */
static bool has_vector_form(const Instr *instr, const Instr *loop)
{
  if (instr->op == OP_LOAD || instr->op == OP_STORE)
    return has_lanes(access_type(instr));
  if (!has_property(instr, IS_PURE) || instr->op == OP_MATH)
    return instr->op == OP_YIELD;
  Type type = result_of(instr)->type, from = operand_of(instr, 0)->type;
  if (type == TY_BOOL)
    return has_lanes(compared_type(result_of(instr), loop));
  if (!is_float(type))
    return !is_float(from) && from != TY_BOOL;
  if (instr->op == OP_SELECT)
    return has_lanes(type) &&
           (is_invariant_in(operand_of(instr, 0), loop) || compared_type(operand_of(instr, 0), loop) == type);
  return has_lanes(type) && has_lanes(from) && instr->op != OP_MIN && instr->op != OP_MAX;
}

static const char *check_instrs(const Instr *loop)
{
  for_each_instr (instr, loop->blocks[0])
    if (!has_vector_form(instr, loop))
      return instr->op == OP_IF                             ? "it has a branch"
             : instr->op == OP_CALL || instr->op == OP_MATH ? "it calls a function"
                                                            : "it has an operation that is not on float or double";
  return count_instrs(loop->blocks[0]) > LONGEST_BODY ? "it is too long" : NULL;
}

/* A sum of floats that is split by lane has its partial sums in `float`. */
static bool needs_double_lanes(const Module *module, const Instr *loop)
{
  Arena scratch = {0};
  Map uses = count_uses(&scratch, loop->blocks[0]), narrow = {.arena = &scratch};
  if (is_enabled(module, OPTIMIZE_LANES))
    narrow = find_float_sums(&uses, loop);
  bool needs = has_other_doubles(loop, &narrow);
  arena_free(&scratch);
  return needs;
}

static int64_t choose_lanes(const Function *function, const Instr *loop)
{
  const Module *module = function->module;
  unsigned size = type_size(needs_double_lanes(module, loop) ? TY_F64 : TY_F32);
  int64_t lanes = module->host->vector_bytes(function) / size, count;
  while (const_get_int(operand_of(loop, 0), &count) && lanes > count)
    lanes /= 2;
  return lanes;
}

static bool carries_only_sums(const Walk *walk, bool was_descending)
{
  resolve_all(walk->loop->blocks[0]);
  Map uses = count_uses(walk->arena, walk->loop->blocks[0]);
  for (unsigned i = 0; i < walk->loop->results.count; i++) {
    Carried carried = carried_value(walk->loop, i);
    carried.current->is_derivative &= is_enabled(walk->function->module, OPTIMIZE_LANES);
    unsigned length = sum_length(&uses, carried);
    if (!length || (!carried.current->is_derivative && (length > 1 || was_descending)))
      return false;
  }
  return true;
}

static void gather_neighbours(const Walk *walk, Value *first, Value *end)
{
  for_each (array, walk->arrays)
    if (!array->is_written)
      share_loads(walk, array, first);
    else if (array->is_summed && gather_sums(walk, array, end) && array->streams.count > 1 && const_equals(first, 0))
      remark_optimized(walk->function->module, walk->loop->location, "additions to %u neighbours gathered into one",
                       array->streams.count);
}

/* Puts a loop with lanes before the original, which then starts from its results. It runs `count` iterations from
   `first`, a multiple of `lanes`. False if it turns out to carry more than sums. */
static bool add_stage(const Walk *original, int64_t lanes, Value *first, Value *count)
{
  Module *module = original->function->module;
  Builder builder = builder_before(module, original->loop);
  Instr *branch = build_if(&builder, build_binary(&builder, OP_LT, build_i64(&builder, 0), count));
  Builder arm = builder_in(&builder, branch->blocks[0]);
  Value *end = build_binary(&arm, OP_ADD, first, count);
  Instr *loop = clone_instr(&arm, &(Map){.arena = original->arena}, original->loop);
  loop->operands.items[0] = count;
  loop->descending = false;
  loop->lanes = (unsigned)lanes;

  Walk walk = {.function = original->function, .arena = original->arena, .loop = loop};
  find_arrays(&walk);
  for_each (array, walk.arrays)
    if (!array->is_summed)
      merge_accesses(&walk, array, first);
  if (!carries_only_sums(&walk, original->loop->descending)) {
    remove_instr(branch);
    return false;
  }
  if (is_enabled(module, OPTIMIZE_GATHER))
    gather_neighbours(&walk, first, end);
  start_loop_at(module, loop, first);
  for (unsigned i = 0; i < original->loop->results.count; i++) {
    Value **sum = carried_value(original->loop, i).first;
    *sum = add_if_result(module, branch, loop->results.items[i], *sum);
  }
  return true;
}

static bool is_in_remainder(const Instr *loop)
{
  const Instr *outer = enclosing_loop(loop->parent);
  return outer && outer->is_remainder;
}

/* Such a loop waits for its additions, so vectors gain little unless they serve several sums. */
static bool keeps_an_order(const Instr *loop)
{
  for (unsigned i = 0; i < loop->results.count; i++)
    if (!carried_value(loop, i).current->is_derivative)
      return true;
  return false;
}

static bool is_worth_short_vectors(const Walk *walk)
{
  unsigned accesses = 0;
  for_each (array, walk->arrays)
    accesses += array->streams.count * (1 + array->is_written);
  return accesses <= MOST_ACCESSES_FOR_SHORT && !keeps_an_order(walk->loop) && !is_in_remainder(walk->loop);
}

static bool moves_through_memory(const Walk *walk)
{
  for_each (array, walk->arrays)
    if (array->moves)
      return true;
  return false;
}

/* Returns null, or why not. */
static const char *vectorize(Walk *walk, int64_t lanes)
{
  Instr *loop = walk->loop;
  Module *module = walk->function->module;
  const char *obstacle = check_instrs(loop);
  if (obstacle || (obstacle = find_arrays(walk)))
    return obstacle;
  if (!moves_through_memory(walk))
    return "it walks through no array";
  Builder builder = builder_before(module, loop);
  Value *apart = build_apart(walk, &builder, lanes), *count = operand_of(loop, 0), *zero = build_i64(&builder, 0);
  if (!apart)
    return "too many of its arrays may overlap; 'restrict' would tell that they do not";
  Value *allowed = build_select(&builder, apart, count, zero);
  Value *done = build_binary(&builder, OP_AND, allowed, build_i64(&builder, -lanes));
  if (!add_stage(walk, lanes, zero, done))
    return "an iteration needs a value from the one before";
  if (lanes > SHORT_LANES && is_worth_short_vectors(walk)) {
    Value *more = build_binary(&builder, OP_AND, allowed, build_i64(&builder, lanes - SHORT_LANES));
    add_stage(walk, SHORT_LANES, done, more);
    done = build_binary(&builder, OP_ADD, done, more);
  }
  loop->operands.items[0] = build_binary(&builder, OP_SUB, count, done);
  loop->is_remainder = true;
  start_loop_at(module, loop, done);
  return NULL;
}

bool vectorize_loop(Function *function, Instr *loop)
{
  Module *module = function->module;
  int64_t count;
  if (has_inner_loops(loop) || (const_get_int(operand_of(loop, 0), &count) && count < FEWEST_ITERATIONS))
    return false;
  loop->is_remainder = is_in_remainder(loop) && keeps_an_order(loop);
  int64_t lanes = loop->is_remainder ? 0 : choose_lanes(function, loop);
  if (lanes < 2)
    return false;
  Arena scratch = {0};
  const char *obstacle = vectorize(&(Walk){.function = function, .arena = &scratch, .loop = loop}, lanes);
  arena_free(&scratch);
  if (obstacle)
    remark_missed(module, loop->location, "loop in a derivative is left to GCC's vectorizer: %s", obstacle);
  else
    remark_optimized(module, loop->location, "loop in a derivative vectorized with %d lanes", (int)lanes);
  return true;
}
