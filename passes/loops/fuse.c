/* Reverse each iteration of a loop as soon as it has run, so that the tape never holds more than one.

   That is the reverse sweep in another order, and is legal if the order makes no difference. So the only tangents that
   the loop carries are sums, their adjoints are known before it starts (seeds.c), and no tangent in memory passes
   from one iteration to another or to the tail, which is all that runs after the loop (links.c). If no tangent
   enters through memory, one sum's adjoint may be unknown: the loop runs with 1, and the gradient is scaled later.

   The tail may store a result over something that the loop reads. The adjoint that the caller gave for it is taken out
   of memory while the loop runs and put back afterwards, and what the loop added there is added in its proper turn.

   An iteration is reversed as an outermost function would be, so the loops in it may be fused in their turn.

   Needs:  an outermost sweep, linearized.
   Leaves: fused loops with no linear instruction; what they owe to earlier values is a linear store after each. */
#include "loops/fuse.h"

#include "analysis/address.h"
#include "ir/clone.h"
#include "loops/loops.h"
#include "loops/sums.h"
#include "remark.h"
#include "sweep/dump.h"

/* Each loop that is tried costs a walk of the function, and each sum a walk of the loop. */
enum { MOST_TRIED = 48, MOST_SUMS = 32 };

bool note_obstacle(Fusion *fusion, const char *format, const Instr *first, const Instr *second)
{
  fusion->obstacle = with_lines(fusion->sweep, format, fusion->prover.loop, first, second);
  return false;
}

static Fusion begin_fusion(Sweep *sweep, Arena *arena, Instr *loop)
{
  Module *module = sweep->forward->module;
  Fusion fusion = {sweep, begin_prover(arena, loop), builder_before(module, loop), .early.arena = arena,
                   .certain_loads.arena = arena};
  fusion.builder.block = new_block(module, NULL);
  fusion.builder.before = NULL;
  for_each_nested (instr, loop->blocks[0])
    if (!writes_tangents(instr))
      add_own_writes(arena, &fusion.writes, instr);
  for_each (instr, fusion.prover.tail)
    if (!writes_tangents(instr))
      add_own_writes(arena, &fusion.writes, instr);
  return fusion;
}

static bool carries_sums(Fusion *fusion, unsigned *count)
{
  const Instr *loop = fusion->prover.loop;
  for_each (result, loop->results)
    if (result->is_linear && (++*count > MOST_SUMS || !is_summed(loop, result_at))) {
      const char *name = result_at ? loop->results.items[result_at - 1]->name : NULL;
      fusion->obstacle = arena_printf(fusion->prover.arena, "it carries %s%s%s from one iteration to the next",
                                      name ? "'" : "", name ? name : "a value", name ? "'" : "");
      return false;
    }
  return true;
}

/* Sets an adjoint for each sum, by its place among the results. Sets `is_scaled` if the one sum's is a stand-in. */
static bool plan(Fusion *fusion, Value **adjoints, bool *is_scaled)
{
  unsigned sum_count = 0;
  if (!carries_sums(fusion, &sum_count))
    return false;
  take_seeds(fusion);
  if (!show_unlinked(fusion))
    return false;
  for_each (result, fusion->prover.loop->results) {
    if (!result->is_linear || (adjoints[result_at] = find_early_adjoint(fusion, result)))
      continue;
    if (sum_count > 1 || !fusion->is_closed)
      return false;
    adjoints[result_at] = const_int(fusion->builder.module, result->type, 1);
    *is_scaled = true;
  }
  return true;
}

/* A zero weight may still have a derivative, so each comparison is a shortcut. */
static Value *build_is_blank(Builder *builder, const Blank *blank, const Instr *loop)
{
  Type type = access_type(blank->store);
  Value *size = build_i64(builder, type_size(type)), *zero = build_i64(builder, 0);
  Value *low = build_polynomial(builder, &blank->range.low), *start = build_offset(builder, blank->range.base, low);
  Value *bytes = build_binary(builder, OP_SUB, build_polynomial(builder, &blank->range.high), low);
  Value *count = build_binary(builder, OP_MAX, build_binary(builder, OP_DIV, bytes, size), zero);
  if (loop->op == OP_FOR)
    count = build_select(builder, build_binary(builder, OP_LT, zero, operand_of(loop, 0)), count, zero);
  Instr *scan = build_for(builder, count);
  Builder body = builder_in(builder, scan->blocks[0]);
  Value *offset = build_binary(&body, OP_MUL, scan->blocks[0]->parameters.items[0], size);
  Value *weight = build_load(&body, type, build_offset(&body, start, offset));
  weight->definition->access = blank->store->access;
  Value *is_weighted = build_convert(&body, TY_BOOL, weight);
  is_weighted->definition->is_shortcut = true;
  Carried any = add_carried(builder->module, scan, const_bool(builder->module, false));
  *any.next = build_binary(&body, OP_OR, any.current, is_weighted);
  return build_unary(builder, OP_NOT, any.last);
}

/* Returns the loop, or the copy of it that runs if the tests hold. */
static Instr *make_tests(Fusion *fusion)
{
  Instr *loop = fusion->prover.loop;
  Builder builder = builder_before(fusion->builder.module, loop);
  Value *holds = build_tests(&builder, &fusion->prover);
  for_each (blank, fusion->blanks)
    holds = build_binary(&builder, OP_AND, holds, build_is_blank(&builder, &blank, loop));
  return holds->constant ? loop : version_loop(builder.module, loop, holds, &(Map){.arena = fusion->prover.arena});
}

static Value *build_term(Builder *builder, Op op, Value *tangent, Value *other)
{
  Value *term = build_binary(builder, op, tangent, other);
  term->is_linear = true;
  return term;
}

/* Has the reverse sweep add `amount` to the tangent's adjoint here, by storing their product where the adjoint is 1. */
static void owe(Sweep *sweep, Builder *builder, Value *tangent, Value *amount)
{
  Builder start = builder_before(builder->module, sweep->forward->body->first);
  Value *slot = build_scalar_slot(&start, tangent->type);
  Instr *one = build_store(&start, slot, const_int(builder->module, tangent->type, 1));
  Instr *store = build_store(builder, slot, build_term(builder, OP_MUL, tangent, amount));
  one->access.region = store->access.region = new_region(sweep->reversal->regions);
  store->is_linear = true;
}

static void put_back(Sweep *sweep, Builder *builder, const Seed *seed)
{
  Instr *added = build_op(builder, OP_LOAD, seed->address, seed->guard);
  Instr *store = build_op(builder, OP_STORE, seed->address, seed->value, seed->guard);
  Instr *load = build_op(builder, OP_LOAD, seed->address, seed->guard);
  added->access = store->access = load->access = seed->store->access;
  add_result(builder->module, load, seed->value->type)->is_linear = true;
  owe(sweep, builder, result_of(load), add_result(builder->module, added, seed->value->type));
}

/* Moves a loop's body to a function, which names the primal's values around it freely. Each tangent from outside is
   a parameter, and is listed in `inputs`; the sums start from zero. It returns what the body yields. */
static Function *outline(const Sweep *sweep, const Instr *loop, ValueList *inputs)
{
  Module *module = sweep->forward->module;
  Block *body = loop->blocks[0];
  Function *iteration = new_variant(sweep->forward, "iteration");
  Builder builder = {module, iteration->body = new_block(module, NULL), .location = loop->location};
  Map parameters = {.arena = sweep->arena};
  for_each_nested (instr, body)
    for_each (operand, instr->operands) {
      if (!operand->is_linear || (operand->parameter_of != body && is_within(defining_block(operand), loop)))
        continue;
      if (operand->parameter_of != body && !map_get(&parameters, operand)) {
        map_put(&parameters, operand, describe_as(add_parameter(module, iteration->body, operand->type), operand));
        list_push(sweep->arena, *inputs, operand);
      }
      instr->operands.items[operand_at] =
          operand->parameter_of == body ? const_int(module, operand->type, 0) : map_get(&parameters, operand);
    }
  splice_block(body, build_instr(&builder, OP_RETURN, body->last->operands.count, body->last->operands.items));
  iteration->location = loop->location;
  return iteration;
}

/* Returns the sum over all iterations of each input's adjoint. */
static ValueList reverse_iterations(const Fusion *fusion, Instr *loop, Value **adjoints, ValueList *inputs)
{
  Sweep *sweep = fusion->sweep;
  Module *module = sweep->forward->module;
  Instr *yield = loop->blocks[0]->last;
  unsigned skipped = loop->op == OP_LOOP;
  Value **seeds = arena_array(sweep->arena, Value *, yield->operands.count + 1);
  for (unsigned i = 0; i < loop->results.count; i++)
    seeds[skipped + i] = adjoints[i];
  Function *iteration = outline(sweep, loop, inputs);
  ValueList totals = {0};
  Sweep *inner = begin_iteration(sweep, iteration, seeds);
  inner->is_unlikely = fusion->is_unlikely;
  reverse_iteration(inner);
  Value **returned = iteration->body->last->operands.items;
  splice_block(iteration->body, yield);
  for (unsigned i = 0; i < yield->operands.count; i++)
    yield->operands.items[i] = seeds[i] ? carried_value(loop, i - skipped).current : *returned++;
  Builder end = builder_before(module, yield);
  for_each (input, *inputs) {
    Carried total = add_carried(module, loop, const_parse(module, total_type(input->type), "-0.0"));
    total.current->is_derivative = true;
    *total.next = build_binary(&end, OP_ADD, total.current, build_convert(&end, total.last->type, returned[input_at]));
    list_push(sweep->arena, totals, total.last);
  }
  return totals;
}

static void fuse(Fusion *fusion, Value **adjoints, bool is_scaled)
{
  Sweep *sweep = fusion->sweep;
  Instr *loop = make_tests(fusion);
  splice_block(fusion->builder.block, loop);
  ValueList inputs = {0}, totals = reverse_iterations(fusion, loop, adjoints, &inputs);
  Builder builder = builder_after(sweep->forward->module, loop);
  for_each (input, inputs)
    totals.items[input_at] = build_convert(&builder, input->type, totals.items[input_at]);
  while (fusion->seeds.count)
    put_back(sweep, &builder, &list_pop(fusion->seeds));
  for_each (input, inputs)
    if (!is_scaled)
      owe(sweep, &builder, input, totals.items[input_at]);
  for_each (result, loop->results) {
    Value *sum = *carried_value(loop, result_at).first;
    for (unsigned i = 0; is_scaled && result->is_linear && i < inputs.count; i++) {
      Value *term =
          build_convert(&builder, result->type, build_term(&builder, OP_SCALE, inputs.items[i], totals.items[i]));
      term->is_linear = true;
      sum = build_term(&builder, OP_ADD, term, sum);
    }
    if (result->is_linear)
      replace_value(result, sum);
  }
  resolve_all(sweep->forward->body);
}

/* A loop of plain arithmetic along arrays keeps little unless a carried value is a factor, and its reverse is
   better vectorized alone. */
static bool is_worth_fusing(const Instr *loop)
{
  bool has_tangents = false, is_plain = loop->op == OP_FOR;
  for_each_nested (instr, loop->blocks[0]) {
    Pattern pattern;
    has_tangents |= is_linear_instr(instr);
    is_plain = is_plain && instr->op != OP_MATH && instr->op != OP_CALL && !has_property(instr, OWNS_BLOCKS) &&
               (!has_property(instr, IS_ACCESS) || find_pattern(&pattern, instr, loop));
    for_each (operand, instr->operands)
      is_plain &= operand->parameter_of != loop->blocks[0] || !is_float(operand->type) || operand->is_linear ||
                  !is_linear_instr(instr);
  }
  return has_tangents && !is_plain && loop->blocks[0]->last->op == OP_YIELD;
}

/* A general copy of a loop gets no further copies, and nor does a loop inside a fused one. */
static bool try_fusing(Sweep *sweep, Instr *loop)
{
  bool is_unlikely = sweep->is_unlikely || is_unlikely_block(loop->parent);
  if (loop->op == OP_LOOP && loop->results.count <= 4 * MOST_SUMS)
    merge_exits(sweep->forward, loop);
  Arena scratch = {0};
  Fusion fusion = begin_fusion(sweep, &scratch, loop);
  fusion.is_unlikely = is_unlikely;
  fusion.prover.may_test = !is_unlikely && !sweep->seeds;
  Value **adjoints = arena_array(&scratch, Value *, loop->results.count + 1);
  bool is_scaled = false, is_legal = plan(&fusion, adjoints, &is_scaled);
  if (!is_unlikely && is_legal) {
    const char *text = "each iteration of this loop is reversed at once, and its tape is reused";
    remark_optimized(sweep->forward->module, loop->location, "%s", text);
    note_on_tape(sweep, loop->location, text);
  } else if (!is_unlikely && !sweep->seeds) {
    tell_obstacle(sweep, loop, "the tape grows with this loop", fusion.obstacle);
  }
  if (is_legal)
    fuse(&fusion, adjoints, is_scaled);
  arena_free(&scratch);
  return is_legal;
}

/* From first to last, so that each loop's tail is still linear. */
static bool fuse_in_block(Sweep *sweep, Block *block, unsigned *tried)
{
  bool changed = false;
  for_each_instr (instr, block) {
    if (instr->op == OP_IF)
      for_each_owned_block (arm, instr)
        changed |= arm->last->op == OP_YIELD && fuse_in_block(sweep, arm, tried);
    else if (is_loop(instr) && is_worth_fusing(instr) && ++*tried <= MOST_TRIED)
      changed |= try_fusing(sweep, instr);
  }
  return changed;
}

bool fuse_loops(Sweep *sweep)
{
  unsigned tried = 0;
  return sweep->is_outermost && !sweep->is_rerun && fuse_in_block(sweep, sweep->forward->body, &tried);
}
