/* Give each thread a private copy of the shadows that every iteration of its loop adds to, and merge it afterwards.

   Those are the adjoints of parameters, weights, and the vector of a matrix product. Putting sums off is legal if the
   loop does nothing to that memory but add to it, which is tested before it starts.

   Needs:  the reverse half of a body, tidy.
   Leaves: two copies of each such loop. The one that seldom runs claims all memory, and keeps its sums. */
#include "parallel/nests.h"

#include "analysis/address.h"
#include "analysis/effects.h"
#include "carried/carried.h"
#include "loops/loops.h"
#include "parallel/calls.h"
#include "remark.h"

typedef struct Copier {
  Placer *placer;
  Prover prover;
  GroupList groups;
  LIST_OF(Range) others; /* of the accesses that are not sums, and may meet those */
} Copier;

/* One end will do, as in a loop over pairs: all iterations meet there. */
static bool stays_put(const Prover *prover, Range range)
{
  return range.base && (!take_loop_stride(prover, &range.low).count || !take_loop_stride(prover, &range.high).count);
}

static bool may_meet_groups(const Copier *copier, const Instr *access)
{
  for_each (group, copier->groups)
    if (may_share_memory(access, group.sums.items[0]))
      return true;
  return false;
}

static bool plan_copies(Copier *copier)
{
  Placer *placer = copier->placer;
  InstrList sums = sums_in(placer, copier->prover.loop);
  for_each (sum, sums) {
    Range range = map_get(&placer->contended, sum) ? range_in_iteration(&copier->prover, sum) : (Range){0};
    if (stays_put(&copier->prover, range) && has_atomics(access_type(sum)) && !sum->access.is_unaligned)
      add_to_group(placer->arena, &copier->groups, range, sum);
  }
  for_each_nested (instr, copier->prover.loop->blocks[0]) {
    if (!has_property(instr, IS_ACCESS) || instr->access.is_sum || !may_meet_groups(copier, instr))
      continue;
    Range range = range_in_iteration(&copier->prover, instr);
    if (!range.base)
      return false;
    bool is_new = true;
    for (unsigned i = 0; i < copier->others.count && is_new; i++)
      is_new = !stretch_range(&copier->others.items[i], &range);
    if (is_new)
      list_push(placer->arena, copier->others, range);
  }
  return copier->groups.count > 0;
}

/* A group's copy, of `bytes` from `start`. `root` stands for the base of its range. */
typedef struct Copy {
  Value *memory, *root, *start, *bytes;
} Copy;

static Copy open_copy(Builder *builder, const Copier *copier, const Group *group)
{
  Value *is_safe = build_tests(builder, &copier->prover), *zero = build_i64(builder, 0);
  Value *last = build_binary(builder, OP_SUB, operand_of(copier->prover.loop, 0), build_i64(builder, 1));
  Extent extent = build_span(builder, &copier->prover, group->range, zero, last);
  for_each (other, copier->others) {
    Value *is_apart = build_disjoint(builder, extent, build_span(builder, &copier->prover, other, zero, last));
    is_safe = build_binary(builder, OP_AND, is_safe, is_apart);
  }
  Copy copy = {.start = build_offset(builder, extent.base, extent.low)};
  copy.bytes = build_select(builder, build_binary(builder, OP_LE, zero, last),
                            build_binary(builder, OP_SUB, extent.high, extent.low), zero);
  copy.memory = result_of(call_support(builder, "open_copy", copy.bytes, is_safe));
  copy.root = build_offset(builder, copy.memory, build_unary(builder, OP_NEG, extent.low));
  return copy;
}

static void redirect_sums(Placer *placer, const Group *group, Value *root)
{
  const Region *region = new_region(placer->regions);
  for_each (sum, group->sums) {
    Builder builder = builder_before(placer->module, sum);
    Range range = address_range(sum, 0);
    sum->operands.items[0] = build_offset(&builder, root, build_polynomial(&builder, &range.low));
    sum->access.region = region;
    make_plain(placer->module, sum);
  }
}

/* Moves the loop into the likely arm of a branch, and puts a copy of it in the other. */
static Instr *add_general_copy(Placer *placer, Instr *loop, Value *condition)
{
  Instr *clone = version_loop(placer->module, loop, condition, &(Map){.arena = placer->arena});
  Instr *branch = clone->parent->owner, *general = branch->blocks[0]->first;
  insert_instr(clone->parent, clone, loop);
  loop->results = clone->results;
  for_each (result, loop->results)
    result->definition = loop;
  remove_instr(clone);
  InstrList sums = sums_in(placer, general);
  for_each (sum, sums)
    map_add(&placer->settled, sum);
  Builder before = builder_before(placer->module, general), after = builder_after(placer->module, general);
  call_support(&before, "claim_everything", placer->context);
  call_support(&after, "drop_claim", placer->context);
  return branch;
}

static void make_copies(const Copier *copier)
{
  Placer *placer = copier->placer;
  Instr *loop = copier->prover.loop;
  Builder builder = builder_before(placer->module, loop);
  Copy *copies = arena_array(placer->arena, Copy, copier->groups.count);
  Value *has_all = const_bool(placer->module, true);
  for_each (group, copier->groups) {
    copies[group_at] = open_copy(&builder, copier, &group);
    has_all = build_binary(&builder, OP_AND, has_all, build_convert(&builder, TY_BOOL, copies[group_at].memory));
  }
  builder = builder_after(placer->module, add_general_copy(placer, loop, has_all));
  for_each (group, copier->groups) {
    Copy copy = copies[group_at];
    list_push(placer->arena, placer->merged, group.sums.items[0]->access.region);
    list_push(placer->arena, placer->merges,
              call_support(&builder, generic_name(placer->module, "close_copy", group.type), placer->context,
                           copy.memory, copy.start, copy.bytes, const_bool(placer->module, false)));
    remark_optimized(placer->module, group.sums.items[0]->location,
                     "each thread adds the adjoint of what is read here to a private copy");
    redirect_sums(placer, &group, copy.root);
  }
}

/* Each sum is judged in the outermost nest in which it has a range. In an inner one, as with a dynamic schedule, a
   single element is not worth a copy. */
static void note_contended(Placer *placer, Instr *loop, bool is_in_nest, Map *judged)
{
  Prover prover = begin_nest(placer->arena, loop);
  InstrList sums = sums_in(placer, loop);
  for_each (sum, sums) {
    Range range = range_in_iteration(&prover, sum);
    int64_t width;
    if (range.base && map_add(judged, sum) && stays_put(&prover, range) &&
        !(is_in_nest && constant_difference(&range.high, &range.low, &width)))
      map_add(&placer->contended, sum);
  }
}

/* Where the test cannot be made before the outermost loop, as with a dynamic schedule, it may be before inner ones. */
static void copy_in_block(Placer *placer, Block *block, bool is_in_nest, Map *judged)
{
  for_each_instr (instr, block) {
    bool starts_nest = is_nest(instr);
    if (starts_nest) {
      resolve_operands(instr);
      resolve_all(instr->blocks[0]);
      note_contended(placer, instr, is_in_nest, judged);
      Copier copier = {.placer = placer, .prover = begin_nest(placer->arena, instr)};
      if (plan_copies(&copier)) {
        make_copies(&copier);
        continue;
      }
    }
    for_each_owned_block (inner, instr)
      copy_in_block(placer, inner, is_in_nest || starts_nest, judged);
  }
}

void make_private_copies(Placer *placer, Block *body)
{
  copy_in_block(placer, body, false, &(Map){.arena = placer->arena});
  resolve_all(body);
}
