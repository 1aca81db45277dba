/* Unroll and jam: run the inner loops of four outer iterations as one.

   A sum that keeps its order waits for each addition, but four such sums can wait together. And where each outer
   iteration adds to the same array, as the reverse of a matrix product does, four can share a load and a store.

   Each iteration computes what it did, from the same operands. That needs inner loops of one length; no effect but on
   memory, which jam_memory.c checks; and each carried value's next to be ready by the phase that first uses it. The
   loop itself runs what is left over, which is all of it if a test fails.

   Needs:  finished nested form, with regions and with invariants hoisted.
   Leaves: repeated instructions, and tests to hoist. */
#include "loops/jam.h"

#include "analysis/affine.h"
#include "ir/clone.h"
#include "ir/mathlib.h"
#include "loops/loops.h"
#include "remark.h"
#include "runtime/runtime.h"

/* A longer inner loop is limited by its arithmetic, and not by waiting. */
enum { LONGEST_BODY = 160, MOST_INNER_FLOATS = 16, FEWEST_INNER_ITERATIONS = 4 };

/* A branch that only skips adding zero may be taken for all four if it is for any. */
static bool is_shortcut(const Value *condition)
{
  const Instr *either = defined_by(condition, OP_OR);
  if (either)
    return is_shortcut(operand_of(either, 0)) && is_shortcut(operand_of(either, 1));
  return condition->definition && condition->definition->is_shortcut;
}

static bool is_jammed(const Instr *instr)
{
  return is_loop(instr) || has_inner_loops(instr);
}

static bool calls_routine(const Instr *instr, Routine routine)
{
  return routine_of(called_function(instr)) == routine;
}

/* An iteration may end by taking back the tape that it reserved. A block of them then does so once. */
static const Instr *final_rewind(const Nest *nest)
{
  const Block *body = nest->loop->blocks[0];
  const Instr *rewind = body->last->previous;
  if (!rewind || !calls_routine(rewind, RT_REWIND))
    return NULL;
  const Instr *mark = list_last(rewind->operands)->definition;
  for_each_nested (instr, body)
    if (instr->op == OP_CALL || is_jammed(instr))
      return instr == mark && mark->parent == body ? rewind : NULL;
  return NULL;
}

static bool may_move(const Nest *nest, const Instr *instr)
{
  if (instr->op == OP_LOAD || instr->op == OP_STORE)
    return !instr->access.is_volatile;
  if (instr->op == OP_MATH)
    return !instr->is_pinned && !(instr->math->flags & MATH_SETS_GLOBAL);
  return has_property(instr, IS_PURE) || instr->op == OP_IF || instr->op == OP_FOR || instr->op == OP_YIELD ||
         calls_routine(instr, RT_RESERVE) || instr == final_rewind(nest);
}

static bool is_fit_inner_loop(const Nest *nest, const Instr *loop)
{
  int64_t count;
  unsigned floats = 0;
  for_each_instr (instr, loop->blocks[0]) {
    if (has_property(instr, OWNS_BLOCKS) || instr->op == OP_MATH || instr->op == OP_CALL)
      return false;
    floats += instr->results.count && is_float(result_of(instr)->type);
  }
  return floats <= MOST_INNER_FLOATS && is_invariant_in(operand_of(loop, 0), nest->loop) &&
         !(const_get_int(operand_of(loop, 0), &count) && count < FEWEST_INNER_ITERATIONS);
}

/* `phase` is the current one, and is left as the last. False if the block has the wrong form. */
static bool number_phases(Nest *nest, const Block *block, unsigned *phase)
{
  for_each_instr (instr, block) {
    bool is_boundary = is_jammed(instr);
    map_put_number(&nest->phases, instr, *phase += is_boundary);
    if (!may_move(nest, instr) || (instr->op == OP_FOR && !is_fit_inner_loop(nest, instr)) ||
        (instr->op == OP_IF && is_boundary &&
         (!is_shortcut(operand_of(instr, 0)) || instr->blocks[1]->first != instr->blocks[1]->last)))
      return false;
    if (instr->op == OP_FOR)
      list_push(nest->arena, nest->inner_loops, instr);
    *phase += is_boundary && instr->op == OP_IF;
    for_each_owned_block (inner, instr)
      if (!number_phases(nest, inner, phase))
        return false;
    *phase += is_boundary;
    for_each (result, instr->results)
      map_put_number(&nest->phases, result, *phase);
  }
  return true;
}

/* Results are never of an inner loop's phase, so a use in the same phase comes after the iteration before has run. */
static bool carries_in_time(const Nest *nest)
{
  Map ready = {.arena = nest->arena};
  for (unsigned i = 0; i < nest->loop->results.count; i++) {
    Carried carried = carried_value(nest->loop, i);
    if (!map_number(&nest->phases, *carried.next))
      return false;
    map_put_number(&ready, carried.current, map_number(&nest->phases, *carried.next));
  }
  for_each_nested (instr, nest->loop->blocks[0])
    for_each (operand, instr->operands)
      if (map_number(&nest->phases, instr) < map_number(&ready, operand))
        return false;
  return true;
}

static bool gains(const Nest *nest, const Instr *inner)
{
  for (unsigned i = 0; i < inner->results.count; i++) {
    const Value *carried = carried_value(inner, i).current;
    if (is_float(carried->type) && !carried->is_derivative)
      return true;
  }
  Pattern pattern;
  for_each_instr (instr, inner->blocks[0])
    if (instr->op == OP_STORE && find_pattern(&pattern, instr, nest->loop) && pattern.step_count == 1 &&
        is_invariant_in(pattern.base, nest->loop))
      return true;
  return false;
}

static bool is_worth_jamming(Nest *nest)
{
  int64_t count;
  unsigned phase = 1;
  if ((const_get_int(operand_of(nest->loop, 0), &count) && count < JAMMED) ||
      count_instrs(nest->loop->blocks[0]) > LONGEST_BODY || !number_phases(nest, nest->loop->blocks[0], &phase))
    return false;
  for_each (inner, nest->inner_loops)
    if (gains(nest, inner))
      return true;
  return false;
}

/* Making the copies. */

typedef struct Jammer {
  const Nest *nest;
  Map copies[JAMMED]; /* the values of each iteration */
} Jammer;

static void hand_on_carried(Jammer *jammer, unsigned copy, unsigned phase)
{
  for (unsigned i = 0; copy && i < jammer->nest->loop->results.count; i++) {
    Carried carried = carried_value(jammer->nest->loop, i);
    if (map_number(&jammer->nest->phases, *carried.next) <= phase)
      map_put(&jammer->copies[copy], carried.current, mapped_value(&jammer->copies[copy - 1], *carried.next));
  }
}

static void jam_inner_loop(Jammer *jammer, Builder *builder, const Instr *inner)
{
  Instr *loop = build_for(builder, operand_of(inner, 0));
  loop->location = inner->location;
  loop->descending = inner->descending;
  Builder body = builder_in(builder, loop->blocks[0]);
  for (Map *copy = jammer->copies; copy != jammer->copies + JAMMED; copy++) {
    unsigned first = loop->results.count;
    map_put(copy, inner->blocks[0]->parameters.items[0], loop->blocks[0]->parameters.items[0]);
    for (unsigned i = 0; i < inner->results.count; i++) {
      Carried old = carried_value(inner, i), carried = add_carried(body.module, loop, mapped_value(copy, *old.first));
      map_put(copy, old.current, describe_as(carried.current, old.current));
      map_put(copy, old.last, describe_as(carried.last, old.last));
    }
    clone_contents(&body, copy, inner->blocks[0]);
    for (unsigned i = 0; i < inner->results.count; i++)
      *carried_value(loop, first + i).next = mapped_value(copy, *carried_value(inner, i).next);
  }
}

static void jam_block(Jammer *jammer, Builder *builder, const Block *block);

/* Cloning makes a shortcut true, so it is tested anew. */
static Value *build_shortcut(Builder *builder, const Map *copy, const Value *condition)
{
  const Instr *test = condition->definition;
  if (test->op != OP_OR)
    return build_binary(builder, test->op, mapped_value(copy, operand_of(test, 0)),
                        mapped_value(copy, operand_of(test, 1)));
  Value *first = build_shortcut(builder, copy, operand_of(test, 0));
  return build_binary(builder, OP_OR, first, build_shortcut(builder, copy, operand_of(test, 1)));
}

static void jam_branch(Jammer *jammer, Builder *builder, const Instr *old)
{
  Value *any = const_bool(builder->module, false);
  for (unsigned copy = 0; copy < JAMMED; copy++)
    any = build_binary(builder, OP_OR, build_shortcut(builder, &jammer->copies[copy], operand_of(old, 0)), any);
  Instr *branch = build_if(builder, any);
  Builder arm = builder_in(builder, branch->blocks[0]);
  jam_block(jammer, &arm, old->blocks[0]);
  for (Map *copy = jammer->copies; copy != jammer->copies + JAMMED; copy++)
    for_each (result, old->results)
      map_put(copy, result,
              add_if_result(arm.module, branch, mapped_value(copy, operand_of(old->blocks[0]->last, result_at)),
                            mapped_value(copy, operand_of(old->blocks[1]->last, result_at))));
}

static void jam_block(Jammer *jammer, Builder *builder, const Block *block)
{
  const Instr *rewind = final_rewind(jammer->nest);
  for (const Instr *first = block->first, *end = first;; first = end = end->next) {
    while (end != block->last && !is_jammed(end))
      end = end->next;
    unsigned phase = map_number(&jammer->nest->phases, end) - (end != block->last);
    for (unsigned copy = 0; copy < JAMMED; copy++) {
      hand_on_carried(jammer, copy, phase);
      for (const Instr *instr = first; instr != end; instr = instr->next)
        if (!rewind || (instr != rewind && (!copy || instr != list_last(rewind->operands)->definition)))
          clone_instr(builder, &jammer->copies[copy], instr);
    }
    if (end == block->last)
      break;
    (end->op == OP_FOR ? jam_inner_loop : jam_branch)(jammer, builder, end);
  }
  if (rewind && block == rewind->parent)
    clone_instr(builder, &jammer->copies[0], rewind);
}

/* A descending loop leaves its lowest iterations over. */
static void jam(const Nest *nest, Builder *builder, Value *may_interleave)
{
  Module *module = builder->module;
  Instr *loop = nest->loop;
  Value *width = build_i64(builder, JAMMED), *zero = build_i64(builder, 0), *count = operand_of(loop, 0);
  Value *blocks = build_select(builder, may_interleave, build_binary(builder, OP_DIV, count, width), zero);
  Value *done = build_binary(builder, OP_MUL, blocks, width), *left = build_binary(builder, OP_SUB, count, done);
  Instr *outer = build_for(builder, blocks);
  outer->descending = loop->descending;
  Builder body = builder_in(builder, outer->blocks[0]);
  Value *start = build_binary(&body, OP_MUL, outer->blocks[0]->parameters.items[0], width);
  start = build_binary(&body, OP_ADD, start, loop->descending ? left : zero);
  Jammer jammer = {.nest = nest};
  for (unsigned copy = 0; copy < JAMMED; copy++) {
    jammer.copies[copy].arena = nest->arena;
    map_put(&jammer.copies[copy], loop->blocks[0]->parameters.items[0],
            build_binary(&body, OP_ADD, start, build_i64(&body, loop->descending ? JAMMED - 1 - copy : copy)));
  }
  for (unsigned i = 0; i < loop->results.count; i++) {
    Carried old = carried_value(loop, i), carried = add_carried(module, outer, *old.first);
    map_put(&jammer.copies[0], old.current, describe_as(carried.current, old.current));
    *old.first = carried.last;
  }
  jam_block(&jammer, &body, loop->blocks[0]);
  for (unsigned i = 0; i < loop->results.count; i++)
    *carried_value(outer, i).next = mapped_value(&jammer.copies[JAMMED - 1], *carried_value(loop, i).next);
  loop->operands.items[0] = left;
  loop->is_remainder = true;
  if (!loop->descending)
    start_loop_at(module, loop, done);
}

bool jam_loop(Function *function, Instr *loop)
{
  Arena scratch = {0};
  Nest nest = {function, &scratch, loop, .phases.arena = &scratch};
  Builder builder = builder_before(function->module, loop);
  bool is_tried = is_worth_jamming(&nest);
  bool is_in_time = is_tried && carries_in_time(&nest);
  Value *may_interleave = is_in_time ? build_may_interleave(&nest, &builder) : NULL;
  if (may_interleave) {
    jam(&nest, &builder, may_interleave);
    remark_optimized(builder.module, loop->location, "loop in a derivative runs %d iterations interleaved", JAMMED);
  } else if (is_tried) {
    remark_missed(builder.module, loop->location, "iterations of a loop in a derivative are not interleaved: %s",
                  is_in_time ? "one may use memory that another writes" : "each needs a result of the one before");
  }
  arena_free(&scratch);
  return is_in_time;
}
