/* Recognize the generic copy and swap that move one byte at a time, since an adjoint has to add whole floats.

   Needs:  points-to, to leave loops over other data alone.
   Leaves: copies, for copies.c to spell out. */
#include "copies/bytes.h"

#include "analysis/address.h"
#include "analysis/untyped.h"
#include "ir/build.h"

enum { WIDEST_ALIGNMENT = 16 };

typedef struct ByteLoop {
  Instr *loads[2], *stores[2];
  unsigned load_count, store_count;
} ByteLoop;

/* The invariant pointer that an access adds the loop's index to, or null. */
static Value *start_of(const Instr *access)
{
  const Instr *step = defined_by(operand_of(access, 0), OP_OFFSET), *loop = access->parent->owner;
  return step && operand_of(step, 1) == access->parent->parameters.items[0] &&
                 !is_within(defining_block(operand_of(step, 0)), loop)
             ? operand_of(step, 0)
             : NULL;
}

static bool match_body(const Instr *loop, ByteLoop *match)
{
  for_each_instr (instr, loop->blocks[0]) {
    if (has_property(instr, IS_PURE) ? instr->is_pinned : instr->op != OP_YIELD) {
      bool is_load = instr->op == OP_LOAD;
      if ((!is_load && instr->op != OP_STORE) || access_size(instr) != 1 || instr->access.is_volatile ||
          !const_equals(*guard_of(instr), 1) || !start_of(instr))
        return false;
      if (is_load ? match->store_count || match->load_count == 2 : match->store_count == 2)
        return false;
      *(is_load ? &match->loads[match->load_count++] : &match->stores[match->store_count++]) = instr;
    }
  }
  return match->load_count && match->load_count == match->store_count;
}

/* Where the bytes that a store writes are read from, or null. */
static Value *source_of(const Instr *store)
{
  const Value *value = operand_of(store, 1);
  while (defined_by(value, OP_CONVERT) && is_integer(value->type))
    value = operand_of(value->definition, 0);
  const Instr *load = is_integer(value->type) ? defined_by(value, OP_LOAD) : NULL;
  return load && load->parent == store->parent ? start_of(load) : NULL;
}

static bool may_hold_floats(const PointsTo *points_to, const Value *pointer)
{
  TargetList targets = targets_of(points_to, pointer);
  for_each (target, targets) {
    const Shape *shape = target.object->shape;
    if (shape && shape->holds_float ? contents_at(shape, place_of_size(target.place, UNKNOWN_SIZE)).types & FLOAT_TYPES
                                    : target.object->accessed_types & FLOAT_TYPES)
      return true;
  }
  return false;
}

/* The floats may be known to another unit alone. */
static bool is_generic(const PointsTo *points_to, const Value *to, const Value *from)
{
  return points_to->program->is_exported && (may_point_to_void(points_to, to) || may_point_to_void(points_to, from));
}

/* If `to` is just past `from` the loop reads what it has written, as no copy does. */
static void stop_if_ahead(Builder *builder, Value *to, Value *from, Value *bytes)
{
  Value *gap = build_convert(builder, TY_U64, to);
  gap = build_binary(builder, OP_SUB, gap, build_convert(builder, TY_U64, from));
  Value *is_near = build_binary(builder, OP_LT, gap, build_convert(builder, TY_U64, bytes));
  build_op(builder, OP_STOP_IF, build_binary(builder, OP_AND, is_near, build_convert(builder, TY_BOOL, gap)),
           new_string(builder->module, "in a derivative, a loop that copies bytes reads those that it wrote"));
}

static void build_swap(Builder *builder, Value *a, Value *b, Value *bytes)
{
  stop_if_ahead(builder, b, a, bytes);
  Value *stack = add_result(builder->module, build_instr(builder, OP_STACK_SAVE, 0, NULL), TY_PTR);
  Instr *room = build_op(builder, OP_ALLOCA, bytes);
  room->alignment = WIDEST_ALIGNMENT;
  Value *spare = add_result(builder->module, room, TY_PTR);
  build_op(builder, OP_COPY, spare, a, bytes);
  build_op(builder, OP_COPY, a, b, bytes);
  build_op(builder, OP_COPY, b, spare, bytes);
  build_op(builder, OP_STACK_RESTORE, stack);
}

static void replace_loop(const PointsTo *points_to, Instr *loop)
{
  ByteLoop match = {0};
  if (loop->results.count || loop->descending || !match_body(loop, &match))
    return;
  Value *to = start_of(match.stores[0]), *from = source_of(match.stores[0]), *bytes = operand_of(loop, 0);
  bool is_swap = match.store_count == 2;
  if (!from || !(may_hold_floats(points_to, from) || is_generic(points_to, to, from)) ||
      (is_swap && (start_of(match.stores[1]) != from || source_of(match.stores[1]) != to)))
    return;
  Builder builder = builder_before(points_to->program->module, loop);
  stop_if_ahead(&builder, to, from, bytes);
  if (is_swap)
    build_swap(&builder, to, from, bytes);
  else
    build_op(&builder, OP_COPY, to, from, bytes)->may_overlap = true;
  remove_instr(loop);
}

void replace_byte_loops(const PointsTo *points_to, Function *function)
{
  InstrList loops = {0};
  for_each_nested (instr, function->body)
    if (instr->op == OP_FOR)
      list_push(points_to->program->arena, loops, instr);
  for_each (loop, loops)
    replace_loop(points_to, loop);
}
