/* Copy an array to the tape once, rather than keep each value that a loop nest loads from it.

   That pays where the nest reads elements again: a vector in a matrix product, the neighbours in a stencil. The nest
   then reads the copy, which the reverse sweep can read too. It is legal if every one of the loads runs, so that the
   range is all there, and nothing in the nest writes the range. Where regions do not show that, the addresses are
   compared before the nest, and a plain copy of the nest runs if they overlap or the range is sparse.

   Needs:  a linearized forward sweep, with its reloadable loads.
   Leaves: addresses to hoist and simplify. */
#include "analysis/address.h"
#include "analysis/affine.h"
#include "ir/clone.h"
#include "loops/loops.h"

enum { MOST_GROUPS = 24, MOST_RIVALS = 16, MOST_BASES = 4 };

typedef struct Member {
  Instr *instr;
  Pattern pattern;
} Member;

typedef LIST_OF(Member) MemberList;

/* Loads from one array that move together, and the writes that might reach it. */
typedef struct Group {
  MemberList loads, rivals;
  Extent extent;
  Value *bytes;
} Group;

typedef LIST_OF(Group *) GroupList;

typedef struct Snapshotter {
  Sweep *sweep;
  Module *module;
  RegionPool *regions;
  Map wanted; /* loads */
  bool changed;
} Snapshotter;

static GroupList gather_groups(Snapshotter *snapshotter, const Instr *nest)
{
  Arena *arena = snapshotter->sweep->arena;
  GroupList groups = {0};
  for_each_nested (instr, nest->blocks[0]) {
    Member load = {.instr = instr};
    if (!map_get(&snapshotter->wanted, instr) || !always_runs_in(instr, nest) ||
        !find_pattern(&load.pattern, instr, nest) || !is_invariant_in(load.pattern.base, nest))
      continue;
    Group *home = NULL;
    for_each (group, groups) {
      const Member *first = &group->loads.items[0];
      if (first->instr->parent == instr->parent && access_type(first->instr) == access_type(instr) &&
          move_together(&first->pattern, &load.pattern))
        home = group;
    }
    if (!home && groups.count < MOST_GROUPS)
      list_push(arena, groups, home = arena_new(arena, Group));
    if (home)
      list_push(arena, home->loads, load);
  }
  return groups;
}

static bool moves_with(const Pattern *pattern, const Instr *loop)
{
  return pattern->step_count && pattern->steps[pattern->step_count - 1].loop == loop;
}

/* A group that moves with the nest gains only if its members read each other's elements. */
static bool reads_again(const Group *group, const Instr *nest)
{
  const Pattern *first = &group->loads.items[0].pattern;
  if (!moves_with(first, nest))
    return true;
  int64_t stride, difference;
  if (!constant_difference(&first->steps[0].stride, NULL, &stride))
    return false;
  for_each (load, group->loads)
    if (constant_difference(&load.pattern.start, &first->start, &difference) && difference && difference % stride == 0)
      return true;
  return false;
}

/* Pointers that only trade places across iterations are each one of their first values. */
static bool possible_bases(Value *base, const Instr *nest, Value **bases)
{
  if (is_invariant_in(base, nest))
    return (bases[0] = base) != NULL;
  Value *at = base;
  for (unsigned count = 0; count < MOST_BASES && at->parameter_of == nest->blocks[0]; count++) {
    unsigned index = 0;
    while (carried_value(nest, index).current != at)
      index++;
    bases[count] = *carried_value(nest, index).first;
    at = *carried_value(nest, index).next;
    if (at == base)
      return true;
  }
  return false;
}

/* A failed test costs all the snapshots inside too. Within one block of memory, it is worth making if the write moves
   on while the reads stay, or if both move along arrays of their own. */
static bool likely_overlap(const Pattern *read, const Pattern *write, const Instr *nest)
{
  if (root_of(read->base) != root_of(write->base))
    return false;
  return !read->step_count || !moves_with(write, nest) || (moves_with(read, nest) && read->base == write->base);
}

static bool add_rival(Arena *arena, Group *group, Instr *write, const Instr *nest)
{
  const Pattern *read = &group->loads.items[0].pattern;
  Member rival = {.instr = write};
  Value *bases[MOST_BASES] = {NULL};
  if (!has_property(write, IS_ACCESS) || write->access.is_volatile || !find_pattern(&rival.pattern, write, nest) ||
      !possible_bases(rival.pattern.base, nest, bases) ||
      (write->op != OP_STORE && !is_invariant_in(operand_of(write, 2), nest)))
    return false;
  for (unsigned i = 0; i < MOST_BASES && bases[i]; i++) {
    rival.pattern.base = bases[i];
    if (likely_overlap(read, &rival.pattern, nest))
      return false;
    list_push(arena, group->rivals, rival);
  }
  return group->rivals.count <= MOST_RIVALS;
}

static bool find_rivals(Arena *arena, Group *group, const Instr *nest)
{
  for_each_nested (instr, nest->blocks[0]) {
    WriteSet writes = {0};
    add_own_writes(arena, &writes, instr);
    bool conflicts = false;
    for_each (load, group->loads)
      conflicts |= may_overwrite(&writes, load.instr);
    if (conflicts && !add_rival(arena, group, instr, nest))
      return false;
  }
  return true;
}

static bool is_plainly_dense(const Group *group)
{
  const Pattern *first = &group->loads.items[0].pattern;
  int64_t reach = 4 * access_size(group->loads.items[0].instr) * group->loads.count, bytes = 0;
  if (first->step_count > 1 || (first->step_count && !constant_difference(&first->steps[0].stride, NULL, &bytes)) ||
      bytes > reach || bytes < -reach)
    return false;
  for_each (load, group->loads)
    if (!constant_difference(&load.pattern.start, &first->start, &bytes) || bytes > reach || bytes < -reach)
      return false;
  return true;
}

/* Sets the group's extent, and returns the condition under which it may be copied. */
static Value *measure(Builder *builder, Group *group, const Instr *nest)
{
  Value *size = build_i64(builder, access_size(group->loads.items[0].instr));
  Value *loaded = build_binary(builder, OP_MUL, size, build_i64(builder, 2 * (int64_t)group->loads.count));
  for_each (load, group->loads)
    group->extent = join_extents(builder, group->extent, build_extent(builder, &load.pattern, size));
  for (const Instr *loop = group->loads.items[0].instr; loop != nest;) {
    loop = loop->parent->owner;
    loaded = build_binary(builder, OP_MUL, loaded, operand_of(loop, 0));
  }
  group->bytes =
      build_select(builder, build_convert(builder, TY_BOOL, loaded),
                   build_binary(builder, OP_SUB, group->extent.high, group->extent.low), build_i64(builder, 0));
  Value *is_safe =
      is_plainly_dense(group) ? const_bool(builder->module, true) : build_binary(builder, OP_LE, group->bytes, loaded);
  for_each (rival, group->rivals) {
    Value *written =
        rival.instr->op == OP_STORE ? build_i64(builder, access_size(rival.instr)) : operand_of(rival.instr, 2);
    is_safe =
        build_binary(builder, OP_AND,
                     build_disjoint(builder, group->extent, build_extent(builder, &rival.pattern, written)), is_safe);
  }
  return is_safe;
}

static Value *rebased(Builder *builder, Value *address, const Value *base, Value *new_base)
{
  if (address == base)
    return new_base;
  Value *from = rebased(builder, operand_of(address->definition, 0), base, new_base);
  return address->definition->op == OP_OFFSET ? build_offset(builder, from, operand_of(address->definition, 1)) : from;
}

static void read_from_snapshot(Snapshotter *snapshotter, const Group *group, Instr *nest, const Map *values)
{
  Builder builder = builder_before(snapshotter->module, nest);
  Region *region = new_region(snapshotter->regions);
  region->is_snapshot = true;
  Value *snapshot = reserve_tape(snapshotter->sweep, &builder, group->bytes);
  Instr *copy = build_op(&builder, OP_COPY, snapshot, build_offset(&builder, group->extent.base, group->extent.low),
                         group->bytes);
  copy->access.region = region;
  copy->text = root_of(group->extent.base)->name;
  copy->shape = scalar_shape(access_type(group->loads.items[0].instr));
  list_push(snapshotter->sweep->arena, snapshotter->sweep->snapshots, copy);
  Value *base = build_offset(&builder, snapshot, build_unary(&builder, OP_NEG, group->extent.low));
  for_each (member, group->loads) {
    Instr *load = mapped_value(values, result_of(member.instr))->definition;
    builder = builder_before(snapshotter->module, load);
    load->operands.items[0] = rebased(&builder, operand_of(load, 0), group->extent.base, base);
    load->access = (Access){.region = region, .is_unaligned = load->access.is_unaligned};
    map_put(&snapshotter->wanted, load, NULL);
  }
}

/* Returns the nest, or its fast copy. */
static Instr *snapshot_nest(Snapshotter *snapshotter, Instr *nest)
{
  Arena *arena = snapshotter->sweep->arena;
  Builder builder = builder_before(snapshotter->module, nest);
  GroupList candidates = may_not_continue(nest) ? (GroupList){0} : gather_groups(snapshotter, nest), groups = {0};
  Value *is_safe = const_bool(snapshotter->module, true);
  for_each (group, candidates)
    if (reads_again(group, nest) && find_rivals(arena, group, nest)) {
      Value *condition = measure(&builder, group, nest);
      is_safe = condition->constant ? is_safe : build_binary(&builder, OP_AND, condition, is_safe);
      list_push(arena, groups, group);
    }
  Map values = {.arena = arena};
  Instr *fast = is_safe->constant ? nest : version_loop(snapshotter->module, nest, is_safe, &values);
  for_each_nested (instr, nest->blocks[0])
    if (map_get(&snapshotter->wanted, instr))
      map_add(&snapshotter->wanted, mapped_value(&values, result_of(instr))->definition);
  for_each (group, groups)
    read_from_snapshot(snapshotter, group, fast, &values);
  snapshotter->changed |= groups.count > 0;
  return fast;
}

static void snapshot_in_block(Snapshotter *snapshotter, Block *block)
{
  for_each_instr (instr, block) {
    resolve_operands(instr);
    if (instr->op == OP_FOR)
      resolve_all(instr->blocks[0]);
    const Instr *rest = instr->op == OP_FOR ? snapshot_nest(snapshotter, instr) : instr;
    for_each_owned_block (inner, rest)
      if (!rest->is_unlikely || inner != rest->blocks[0])
        snapshot_in_block(snapshotter, inner);
  }
}

bool take_snapshots(Sweep *sweep, RegionPool *regions)
{
  Snapshotter snapshotter = {sweep, sweep->forward->module, regions, find_wanted_loads(sweep), false};
  snapshot_in_block(&snapshotter, sweep->forward->body);
  resolve_all(sweep->forward->body);
  return snapshotter.changed;
}
