/* Let the threads that reverse a region add to shared shadows without atomic operations.

   Threads that read one element have to add to one shadow. The transposer makes each such addition a sum, which is
   atomic. Here a loop whose sums move along arrays is cut into a few strips, and the thread claims the memory of each
   before it runs it with plain additions. Claims that do not overlap cost next to nothing, and those that do, as at the
   edges of a stencil's blocks, wait for each other. So nothing has to be proved about other threads or the schedule.

   An atomic sum heeds no claim. One that runs seldom gets a claim of its own; if one that runs often has no bounds,
   all the sums to its region stay atomic.

   Needs:  reverse halves, with their tapes laid.
   Leaves: code to tidy. */
#include "parallel/parallel.h"

#include "../../support/team_sizes.h"
#include "analysis/address.h"
#include "carried/carried.h"
#include "loops/loops.h"
#include "parallel/calls.h"
#include "parallel/nests.h"
#include "remark.h"
#include "shape/shape.h"

#include <math.h>

enum { LONGEST_UPDATE = 200, TYPICAL_SIZE = 1000, WIDEST_OVERLAP = 4096, STRETCH_BYTES = 16 };

/* A loop in another is likely to be a row, which other threads seldom meet. */
enum { LEAST_STRIP = 256, LEAST_STRIP_OF_ROW = 2048 };

/* If the thread goes on to write the element, no other can be reading it. */
bool is_shared_read(const Sweep *sweep, const Instr *load)
{
  if (!sweep->is_in_team || (load->access.region && !load->access.region->is_visible))
    return false;
  const Instr *later = load->next;
  for (unsigned i = 0; later && i < LONGEST_UPDATE; i++, later = later->next) {
    if (later->op == OP_CALL || later->op == OP_OPAQUE || has_property(later, OWNS_BLOCKS))
      break;
    if (later->op == OP_STORE && !later->access.is_sum && operand_of(later, 0) == operand_of(load, 0) &&
        *guard_of(later) == *guard_of(load) && access_type(later) == access_type(load))
      return false;
  }
  return true;
}

typedef struct Nest {
  Prover prover;
  GroupList groups;
} Nest;

typedef struct Plan {
  Placer *placer;
  LIST_OF(Nest) nests;
  InstrList singles; /* the sums that run seldom */
  Map atomic;        /* regions */
} Plan;

static double typical_size(const Polynomial *polynomial)
{
  double sum = 0;
  for (unsigned i = 0; i < polynomial->count; i++) {
    double product = fabs((double)polynomial->terms[i].coefficient);
    for (unsigned j = 0; j < MOST_FACTORS && polynomial->terms[i].factors[j]; j++)
      product *= TYPICAL_SIZE;
    sum += product;
  }
  return sum;
}

/* Whether the ranges of distant iterations overlap, as those of a matrix's columns do. */
static bool interleaves(const Prover *prover, Range range)
{
  Polynomial width = range.high, minus_one = {.terms = {{.coefficient = -1}}, .count = 1};
  if (!add_product(&width, &range.low, &minus_one))
    return true;
  Polynomial strides[] = {take_loop_stride(prover, &range.low), take_loop_stride(prover, &range.high)};
  double stride = fmax(typical_size(&strides[0]), typical_size(&strides[1]));
  return stride > 0 && typical_size(&width) > WIDEST_OVERLAP * stride;
}

/* Returns whether it has a group for each sum. */
static bool plan_nest(Placer *placer, Nest *nest)
{
  InstrList sums = sums_in(placer, nest->prover.loop);
  bool is_whole = true;
  for_each (sum, sums) {
    Range range = range_in_iteration(&nest->prover, sum);
    if (range.base && interleaves(&nest->prover, range))
      map_add(&placer->contended, sum);
    if (range.base && !map_get(&placer->contended, sum) && nest->groups.count < MOST_CLAIMED)
      add_to_group(placer->arena, &nest->groups, range, sum);
    else
      is_whole = false;
  }
  return is_whole;
}

/* Whether each iteration waits for other threads or for a claim anyway. */
static bool is_slow(const Plan *plan, const Instr *loop)
{
  for_each (nest, plan->nests)
    if (is_within(nest.prover.loop->parent, loop))
      return true;
  for_each_nested (instr, loop->blocks[0])
    if (called_function(instr) && called_function(instr)->is_carried)
      return true;
  return false;
}

static bool plan_block(Plan *plan, Block *block, InstrList *direct);

/* Returns whether each sum in it is provided for. */
static bool plan_loop(Plan *plan, Instr *loop)
{
  Placer *placer = plan->placer;
  Nest nest = {.prover = begin_nest(placer->arena, loop)};
  unsigned nests = plan->nests.count, singles = plan->singles.count;
  bool is_whole = is_nest(loop) && plan_nest(placer, &nest);
  if (!is_whole) {
    InstrList direct = {0};
    is_whole = plan_block(plan, loop->blocks[0], &direct);
    if (is_slow(plan, loop))
      for_each (sum, direct)
        list_push(placer->arena, plan->singles, sum);
    else
      is_whole &= !direct.count;
    if (is_whole || !is_nest(loop))
      return is_whole;
  }
  plan->nests.count = nests;
  plan->singles.count = singles;
  if (nest.groups.count)
    list_push(placer->arena, plan->nests, nest);
  return is_whole;
}

/* Lists the sums that are in no inner loop. */
static bool plan_block(Plan *plan, Block *block, InstrList *direct)
{
  bool is_whole = true;
  for_each_instr (instr, block) {
    if (is_loop(instr))
      is_whole &= plan_loop(plan, instr);
    else if (instr->access.is_sum && !map_get(&plan->placer->settled, instr))
      list_push(plan->placer->arena, *direct, instr);
    else
      for_each_owned_block (arm, instr)
        is_whole &= plan_block(plan, arm, direct);
  }
  return is_whole;
}

static void find_atomic_regions(Plan *plan, const Block *body)
{
  Placer *placer = plan->placer;
  Map provided = {.arena = placer->arena};
  for_each (sum, plan->singles)
    map_add(&provided, sum);
  for_each (nest, plan->nests)
    for_each (group, nest.groups)
      for_each (sum, group.sums)
        map_add(&provided, sum);
  for_each_nested (instr, body)
    if (instr->access.is_sum && !map_get(&provided, instr) && !map_get(&placer->settled, instr)) {
      map_add(&plan->atomic, instr->access.region);
      remark_missed(placer->module, instr->location, "threads add the adjoint of what is read here atomically: %s",
                    map_get(&placer->contended, instr) ? "their iterations reach the same stretch of memory"
                                                       : "its address does not follow from the indices of the loops");
    }
}

/* Puts the loop in one over its strips, and sets the first index and the last of the current strip. */
static void cut_into_strips(const Placer *placer, Instr *loop, Value **first, Value **last)
{
  Module *module = placer->module;
  Builder builder = builder_before(module, loop);
  Value *count = operand_of(loop, 0), *one = build_i64(&builder, 1);
  Value *least = build_i64(&builder, has_inner_loops(loop)          ? 1
                                     : enclosing_loop(loop->parent) ? LEAST_STRIP_OF_ROW
                                                                    : LEAST_STRIP);
  Value *length = result_of(call_support(&builder, "strip_length", placer->context, count, least));
  Value *padded = build_binary(&builder, OP_ADD, count, build_binary(&builder, OP_SUB, length, one));
  Instr *strips = build_for(&builder, build_binary(&builder, OP_DIV, padded, length));
  strips->descending = loop->descending;
  Builder body = builder_in(&builder, strips->blocks[0]);
  *first = build_binary(&body, OP_MUL, strips->blocks[0]->parameters.items[0], length);
  loop->operands.items[0] = build_binary(&body, OP_MIN, length, build_binary(&body, OP_SUB, count, *first));
  *last = build_binary(&body, OP_ADD, *first, build_binary(&body, OP_SUB, operand_of(loop, 0), one));
  move_instr(body.block, body.before, loop);
  for_each (result, loop->results) {
    Carried inner = carried_value(loop, result_at), outer = add_carried(module, strips, *inner.first);
    outer.current->is_derivative = inner.current->is_derivative;
    *inner.first = outer.current;
    *outer.next = loop->results.items[result_at] = new_value(module, result->type);
    (*outer.next)->definition = loop;
    replace_value(result, outer.last);
  }
}

static void store_bound(Builder *builder, Value *stretches, int64_t offset, Value *is_bounded, Value *address,
                        int64_t otherwise)
{
  Value *bound = build_convert(builder, TY_U64, address);
  build_store(builder, build_offset_by(builder, stretches, offset),
              build_select(builder, is_bounded, bound, const_int(builder->module, TY_U64, otherwise)));
}

static void claim_strips(const Placer *placer, const Prover *prover, GroupList groups)
{
  Instr *loop = prover->loop;
  Value *first, *last;
  cut_into_strips(placer, loop, &first, &last);
  Builder builder = builder_before(placer->module, loop);
  Value *stretches = build_slot(&builder, (int64_t)groups.count * STRETCH_BYTES, STRETCH_BYTES, NULL);
  Value *is_bounded = build_tests(&builder, prover);
  for_each (group, groups) {
    Extent span = build_span(&builder, prover, group.range, first, last);
    int64_t offset = (int64_t)group_at * STRETCH_BYTES;
    store_bound(&builder, stretches, offset, is_bounded, build_offset(&builder, span.base, span.low), 0);
    store_bound(&builder, stretches, offset + STRETCH_BYTES / 2, is_bounded,
                build_offset(&builder, span.base, span.high), -1);
    for_each (sum, group.sums)
      make_plain(placer->module, sum);
  }
  call_support(&builder, "claim_shadows", placer->context, stretches, build_i64(&builder, groups.count));
  builder = builder_after(placer->module, loop);
  call_support(&builder, "drop_claim", placer->context);
  start_loop_at(placer->module, loop, first);
  if (!is_unlikely_block(loop->parent))
    remark_optimized(placer->module, loop->location,
                     "each thread claims the shadows that the reverse of this loop adds to");
}

static void carry_out(const Plan *plan)
{
  const Placer *placer = plan->placer;
  Map claimed = {.arena = placer->arena};
  for_each (nest, plan->nests) {
    GroupList groups = {0};
    for_each (group, nest.groups)
      if (!map_get(&plan->atomic, group.sums.items[0]->access.region)) {
        list_push(placer->arena, groups, group);
        map_add(&claimed, group.sums.items[0]->access.region);
      }
    if (groups.count)
      claim_strips(placer, &nest.prover, groups);
  }
  for_each (merge, placer->merges) {
    bool is_atomic = map_get(&plan->atomic, placer->merged.items[merge_at]);
    list_last(merge->operands) = const_bool(placer->module, is_atomic);
    if (!is_atomic)
      map_add(&claimed, placer->merged.items[merge_at]);
  }
  for_each (sum, plan->singles)
    if (map_get(&claimed, sum->access.region)) {
      Builder before = builder_before(placer->module, sum), after = builder_after(placer->module, sum);
      call_support(&before, "claim_element", placer->context, operand_of(sum, 0));
      call_support(&after, "drop_claim", placer->context);
    }
}

/* `elsewhere` has the regions that callees add to. */
static void claim_in_body(const Reversal *reversal, Function *reverse, RegionList elsewhere)
{
  Arena scratch = {0};
  Map empty = {.arena = &scratch};
  Placer placer = {
      &scratch, reverse->module, reversal->regions, list_last(reverse->body->parameters), empty, empty, {0}, {0}};
  Plan plan = {.placer = &placer, .atomic = empty};
  for_each (region, elsewhere)
    map_add(&plan.atomic, region);
  tidy(reverse);
  make_private_copies(&placer, reverse->body);
  plan_block(&plan, reverse->body, &plan.singles);
  find_atomic_regions(&plan, reverse->body);
  carry_out(&plan);
  resolve_all(reverse->body);
  arena_free(&scratch);
}

static bool has_reversed_calls(const Shadows *shadows, const Procedure *procedure)
{
  for_each_nested (instr, procedure->copy->body) {
    const Procedure *callee = called_procedure(shadows->activity->program, instr);
    if (callee && needs_derivative(shadows, callee))
      return true;
  }
  return false;
}

/* The threads of a nested team do not see the claims of the others. */
static bool may_claim(const Procedure *procedure)
{
  return procedure && procedure->is_body && !procedure->is_nested_body && !procedure->is_relayed;
}

void place_claims(const Derivation *derivation, const Reversal *reversal)
{
  RegionList elsewhere = {0};
  for_each (forward, derivation->callees) {
    const Sweep *sweep = map_get(&reversal->callees, forward);
    if (sweep->is_in_team && !may_claim(map_get(&derivation->variants, forward)))
      for_each_nested (instr, sweep->reverse->body)
        if (instr->access.is_sum)
          list_push(reversal->arena, elsewhere, instr->access.region);
  }
  for_each (forward, derivation->callees) {
    const Procedure *procedure = map_get(&derivation->variants, forward);
    Function *reverse = ((const Sweep *)map_get(&reversal->callees, forward))->reverse;
    if (!procedure || !procedure->is_body)
      continue;
    add_parameter(reverse->module, reverse->body, TY_PTR);
    set_signature(reverse, reverse->result_types);
    if (may_claim(procedure) && is_enabled(reverse->module, OPTIMIZE_CLAIM))
      claim_in_body(reversal, reverse,
                    has_reversed_calls(derivation->shadows, procedure) ? elsewhere : (RegionList){0});
  }
}
