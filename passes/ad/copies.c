/* Spell out each copy and fill as phantom loads and stores of its floats and pointers.

   An adjoint cannot move bytes: floats add back, and pointers copy forward. With the layout written as plain accesses,
   the later passes need no rule for copies. Overlapping ones run in the direction that memmove would.

   Needs:  points-to, for the declared shapes of the two sides.
   Leaves: the copy itself, which alone touches primal memory. One of unknown layout is left for refuse.c to judge. */
#include "ad/copies.h"

#include "analysis/address.h"
#include "ir/build.h"

typedef struct Cursor {
  Builder builder;
  Value *to, *from; /* `from` is null for a fill */
  bool descending;
} Cursor;

static Cursor moved_by(Cursor cursor, Value *bytes)
{
  cursor.to = build_offset(&cursor.builder, cursor.to, bytes);
  cursor.from = cursor.from ? build_offset(&cursor.builder, cursor.from, bytes) : NULL;
  return cursor;
}

static Cursor at_offset(Cursor cursor, int64_t bytes)
{
  return bytes ? moved_by(cursor, build_i64(&cursor.builder, bytes)) : cursor;
}

static Cursor within_array(Cursor cursor, int64_t size)
{
  Value **sides[] = {&cursor.to, &cursor.from};
  for (unsigned i = 0; i < 2 && *sides[i]; i++) {
    *sides[i] = build_unary(&cursor.builder, OP_MEMBER, *sides[i]);
    (*sides[i])->definition->size = size;
  }
  return cursor;
}

static bool matters(const Shape *shape)
{
  return shape->holds_float || shape->holds_pointer;
}

static void emit_scalar(Cursor cursor, const Shape *shape)
{
  Value *value = const_int(cursor.builder.module, shape->scalar, 0);
  if (cursor.from) {
    value = build_load(&cursor.builder, shape->scalar, cursor.from);
    value->pointee = shape->element;
    value->definition->is_phantom = value->definition->access.is_unaligned = true;
  }
  Instr *store = build_store(&cursor.builder, cursor.to, value);
  store->is_phantom = store->access.is_unaligned = true;
}

/* The one scalar that all the floats and pointers in a set of types are, or null. */
static const Shape *sole_scalar(unsigned types)
{
  types &= ~(unsigned)INTEGER_TYPES;
  return types && !(types & (types - 1)) ? scalar_shape((Type)__builtin_ctz(types)) : NULL;
}

/* The emit_ functions return false if the layout does not fit. The cursor is at the start of the shape. */

static bool emit_range(Cursor cursor, const Shape *shape, int64_t start, int64_t end);

static bool emit_elements(Cursor cursor, const Shape *element, Value *count)
{
  Instr *loop = build_for(&cursor.builder, count);
  loop->descending = cursor.descending;
  cursor.builder = builder_in(&cursor.builder, loop->blocks[0]);
  Value *bytes = build_binary(&cursor.builder, OP_MUL, loop->blocks[0]->parameters.items[0],
                              build_i64(&cursor.builder, element->size));
  return emit_range(moved_by(cursor, bytes), element, 0, element->size);
}

static bool emit_array_range(Cursor cursor, const Shape *element, int64_t start, int64_t end)
{
  int64_t size = element->size;
  if (size <= 0)
    return element->kind == SHAPE_ARRAY && emit_array_range(cursor, element->element, start, end);
  int64_t head = start / size * size, first = (start + size - 1) / size * size, tail = end / size * size;
  if (first > tail)
    return emit_range(at_offset(cursor, head), element, start - head, end - head);
  bool fits = true;
  for (int step = 0; step < 3; step++) {
    int part = cursor.descending ? 2 - step : step;
    if (part == 0 && start < first)
      fits &= emit_range(at_offset(cursor, head), element, start - head, size);
    if (part == 1 && first < tail)
      fits &= emit_elements(within_array(at_offset(cursor, first), tail - first), element,
                            build_i64(&cursor.builder, (tail - first) / size));
    if (part == 2 && tail < end)
      fits &= emit_range(at_offset(cursor, tail), element, 0, end - tail);
  }
  return fits;
}

static bool emit_range(Cursor cursor, const Shape *shape, int64_t start, int64_t end)
{
  start = start < 0 ? 0 : start;
  end = shape->size > 0 && end > shape->size && shape->kind != SHAPE_RECORD ? shape->size : end;
  if (start >= end || !matters(shape))
    return true;
  if (shape->kind == SHAPE_SCALAR) {
    emit_scalar(cursor, shape);
    return start == 0 && end == shape->size;
  }
  if (shape->kind == SHAPE_ARRAY)
    return emit_array_range(cursor, shape->element, start, end);
  if (shape->is_union) {
    const Shape *scalar = sole_scalar(contents_of(shape).types);
    end = end > shape->size ? shape->size : end;
    return scalar && emit_array_range(cursor, scalar, start, end / scalar->size * scalar->size);
  }
  bool fits = true;
  for (unsigned i = 0; i < shape->fields.count; i++) {
    Field field = shape->fields.items[cursor.descending ? shape->fields.count - 1 - i : i];
    fits &= emit_range(at_offset(cursor, field.offset), field.shape, start - field.offset, end - field.offset);
  }
  return fits;
}

static bool emit_counted(Cursor cursor, const Shape *element, Value *bytes)
{
  Builder *builder = &cursor.builder;
  Value *count = build_binary(builder, OP_DIV, bytes, build_i64(builder, element->size));
  return emit_elements(cursor, element, build_binary(builder, OP_MAX, count, build_i64(builder, 0)));
}

static bool has_flexible_array(const Shape *shape)
{
  return shape->kind == SHAPE_RECORD && !shape->is_union && shape->fields.count &&
         list_last(shape->fields).shape->kind == SHAPE_ARRAY && list_last(shape->fields).shape->size <= 0;
}

/* A size that is not constant covers whole elements of some array. The cursor is `start` bytes into the shape. */
static bool emit_unbounded(Cursor cursor, const Shape *shape, int64_t start, Value *bytes)
{
  if (shape->kind == SHAPE_ARRAY)
    return emit_unbounded(cursor, shape->element, start, bytes);
  if (shape->size <= 0)
    return false;
  if (has_flexible_array(shape)) {
    Field tail = list_last(shape->fields);
    if (start >= tail.offset)
      return emit_unbounded(cursor, tail.shape, start - tail.offset, bytes);
    Value *rest = build_binary(&cursor.builder, OP_SUB, bytes, build_i64(&cursor.builder, tail.offset));
    return start == 0 && tail.shape->element->size > 0 && emit_range(cursor, shape, 0, tail.offset) &&
           emit_counted(within_array(at_offset(cursor, tail.offset), ENDLESS), tail.shape->element, rest);
  }
  start %= shape->size;
  unsigned types = contents_of(shape).types;
  if (!(types & INTEGER_TYPES) && sole_scalar(types) && shape->kind != SHAPE_SCALAR)
    return emit_unbounded(cursor, sole_scalar(types), start, bytes);
  bool is_whole = start == 0 && known_multiple(bytes) % shape->size == 0;
  for_each (field, shape->fields)
    if (!is_whole && !shape->is_union && field.shape->kind == SHAPE_ARRAY && start >= field.offset &&
        start < field.offset + field.shape->size)
      return emit_unbounded(cursor, field.shape, start - field.offset, bytes);
  return start == 0 && emit_counted(cursor, shape, bytes);
}

/* An array of `shape`, and how far into it the copy starts. */
typedef struct Layout {
  const Shape *shape;
  int64_t start;
} Layout;

static bool emit_layout(Cursor cursor, const Instr *copy, Layout layout)
{
  int64_t size = access_size(copy);
  if (size == UNKNOWN_SIZE)
    return emit_unbounded(cursor, layout.shape, layout.start, operand_of(copy, 2));
  cursor = at_offset(cursor, -layout.start);
  return has_flexible_array(layout.shape) ? emit_range(cursor, layout.shape, layout.start, layout.start + size)
                                          : emit_array_range(cursor, layout.shape, layout.start, layout.start + size);
}

static bool try_layout(Module *module, Instr *copy, Layout layout)
{
  Builder builder = builder_before(module, copy);
  Value *to = operand_of(copy, 0), *from = copy->op == OP_COPY ? operand_of(copy, 1) : NULL;
  Instr *branch =
      build_if(&builder, copy->may_overlap ? build_binary(&builder, OP_LE, to, from) : const_bool(module, true));
  bool fits = true;
  for (unsigned arm = 0; arm <= copy->may_overlap; arm++)
    fits &= emit_layout((Cursor){builder_in(&builder, branch->blocks[arm]), to, from, arm == 1}, copy, layout);
  if (fits) {
    copy->is_spelled_out = true;
    copy->shape = layout.shape;
  } else {
    remove_instr(branch);
  }
  return fits;
}

enum { MOST_LAYOUTS = 8 };

typedef struct Layouts {
  Layout items[MOST_LAYOUTS];
  unsigned count;
} Layouts;

static void add_layout(Layouts *layouts, const Shape *shape, Run at)
{
  while (shape && shape->kind == SHAPE_ARRAY)
    shape = shape->element;
  if (!shape || !matters(shape) || shape->size <= 0 || at.stride % shape->size)
    return;
  int64_t start = has_flexible_array(shape) ? at.offset : (at.offset % shape->size + shape->size) % shape->size;
  if (start >= 0)
    layouts->items[layouts->count++] = (Layout){shape, start};
}

/* The objects' declared shape, if they agree on one. */
static void add_declared_layout(Layouts *layouts, TargetList targets)
{
  if (!targets.count)
    return;
  Target first = targets.items[0];
  for_each (target, targets) {
    if (target.object->shape != first.object->shape)
      return;
    join_places(&first.place, target.place);
  }
  add_layout(layouts, first.object->shape, first.place.run);
}

/* In order of trust: the assignment's type, declared objects, the pointers' types, and how the objects are used. */
static Layouts likely_layouts(const PointsTo *points_to, const Instr *copy)
{
  Layouts layouts = {0};
  unsigned sides = copy->op == OP_COPY ? 2 : 1, types = 0;
  if (copy->shape) {
    add_layout(&layouts, copy->shape, (Run){0});
    return layouts;
  }
  for (unsigned side = 0; side < sides; side++)
    add_declared_layout(&layouts, targets_of(points_to, operand_of(copy, side)));
  for (unsigned side = 0; side < sides; side++) {
    Address address = split_address(operand_of(copy, side));
    add_layout(&layouts, address.base->pointee, (Run){.offset = address.offset});
    add_layout(&layouts, operand_of(copy, side)->pointee, (Run){0});
    TargetList targets = targets_of(points_to, operand_of(copy, side));
    for_each (target, targets)
      types |= target.object->accessed_types |
               (target.object->shape ? contents_of(target.object->shape).types & FLOAT_TYPES : 0);
  }
  if (!(types & INTEGER_TYPES))
    add_layout(&layouts, sole_scalar(types), (Run){0});
  return layouts;
}

/* One block may be carved into a table of rows and their floats, so a layout with floats goes first. */
static bool spell_out(const PointsTo *points_to, Instr *copy)
{
  Layouts layouts = likely_layouts(points_to, copy);
  for (unsigned pass = 0; pass < 2; pass++)
    for (unsigned i = 0; i < layouts.count; i++)
      if (layouts.items[i].shape->holds_float == (pass == 0) &&
          try_layout(points_to->program->module, copy, layouts.items[i]))
        return true;
  return false;
}

bool spell_out_copies(const PointsTo *points_to)
{
  bool changed = false;
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (instr->op == OP_COPY || instr->op == OP_FILL) {
        instr->is_spelled_out = false;
        spell_out(points_to, instr);
        changed = true;
      }
  return changed;
}
