/* Spell out each copy and fill as phantom loads and stores of its floats and pointers.

   An adjoint cannot move bytes: floats add back, and pointers copy forward. With the layout written as plain accesses,
   the later passes need no rule for copies. Overlapping ones run in the direction that memmove would.

   Needs:  points-to, for the declared shapes of the two sides.
   Leaves: the copy itself, which alone touches primal memory. One of unknown layout is left for the refusals. */
#include "copies/copies.h"

#include "analysis/address.h"
#include "copies/bytes.h"
#include "copies/carved.h"
#include "copies/elements.h"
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

/* Eight bytes of a union that may be a double or a pointer. See is_overlaid. */
static void emit_overlay(Cursor cursor, bool may_reach_float)
{
  Builder *builder = &cursor.builder;
  Value *values[] = {const_int(builder->module, TY_PTR, 0), const_int(builder->module, TY_F64, 0)};
  for (unsigned i = 0; i < 2 && cursor.from; i++) {
    values[i] = build_load(builder, values[i]->type, cursor.from);
    values[i]->pointee = i || may_reach_float ? NULL : scalar_shape(TY_U8);
    values[i]->definition->is_phantom = values[i]->definition->access.is_unaligned = true;
  }
  for (unsigned i = !cursor.from && !may_reach_float; i < 2; i++) {
    Instr *store = build_store(builder, cursor.to, values[i]);
    store->is_phantom = store->access.is_unaligned = true;
  }
}

/* The one scalar that all the floats and pointers in a set of types are, or null. */
static const Shape *sole_scalar(unsigned types)
{
  types &= ~(unsigned)INTEGER_TYPES;
  return types && !(types & (types - 1)) ? scalar_shape((Type)__builtin_ctz(types)) : NULL;
}

/* The emit_ functions return false if the layout does not fit. The cursor is at the start of the shape. */

static bool emit_range(Cursor cursor, const Shape *shape, int64_t start, int64_t end);

static Cursor enter_loop(Cursor cursor, const Shape *element, Value *count)
{
  Instr *loop = build_for(&cursor.builder, count);
  loop->descending = cursor.descending;
  cursor.builder = builder_in(&cursor.builder, loop->blocks[0]);
  Value *bytes = build_binary(&cursor.builder, OP_MUL, loop->blocks[0]->parameters.items[0],
                              build_i64(&cursor.builder, element->size));
  return moved_by(cursor, bytes);
}

static bool emit_elements(Cursor cursor, const Shape *element, Value *count)
{
  return emit_range(enter_loop(cursor, element, count), element, 0, element->size);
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
    if (part == 1 && tail - first == size)
      fits &= emit_range(at_offset(cursor, first), element, 0, size);
    else if (part == 1 && first < tail)
      fits &= emit_elements(within_array(at_offset(cursor, first), tail - first), element,
                            build_i64(&cursor.builder, (tail - first) / size));
    if (part == 2 && tail < end)
      fits &= emit_range(at_offset(cursor, tail), element, 0, end - tail);
  }
  return fits;
}

static bool emit_union(Cursor cursor, const Shape *shape, int64_t start, int64_t end)
{
  enum { WORD = 8, LONGEST_MIXED = 32 * WORD };
  const Shape *scalar = sole_scalar(contents_of(shape).types);
  if (scalar)
    return emit_array_range(cursor, scalar, start, end / scalar->size * scalar->size);
  bool fits = start % WORD == 0 && end % WORD == 0 && end - start <= LONGEST_MIXED;
  for (int64_t done = 0; fits && start + done < end; done += WORD) {
    int64_t at = cursor.descending ? end - WORD - done : start + done;
    Contents word = contents_at(shape, (Place){.run = {at, 0, WORD}});
    unsigned types = word.types & ~(unsigned)INTEGER_TYPES;
    /* The narrower members are taken to carry no derivative, which a refusal checks. */
    types &= types & 1U << TY_F64 ? ~(1U << TY_F16 | 1U << TY_F32) : ~0U;
    scalar = sole_scalar(types);
    if (types == (1U << TY_PTR | 1U << TY_F64))
      emit_overlay(at_offset(cursor, at), word.has_pointer_to_float);
    else if (types)
      fits = scalar && emit_array_range(at_offset(cursor, at), scalar, 0, WORD);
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
  if (shape->is_union)
    return emit_union(cursor, shape, start, end > shape->size ? shape->size : end);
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

/* The first arm runs upward, and the second downward. */
static Instr *build_direction(Builder *builder, const Instr *copy)
{
  return build_if(builder, copy->may_overlap ? build_binary(builder, OP_LE, operand_of(copy, 0), operand_of(copy, 1))
                                             : const_bool(builder->module, true));
}

static bool try_layout(Module *module, Instr *copy, Layout layout)
{
  Builder builder = builder_before(module, copy);
  Value *to = operand_of(copy, 0), *from = copy->op == OP_COPY ? operand_of(copy, 1) : NULL;
  Instr *branch = build_direction(&builder, copy);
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

enum { MOST_LAYOUTS = 16 };

typedef struct Layouts {
  const PointsTo *points_to;
  const Instr *copy;
  Layout items[MOST_LAYOUTS];
  unsigned count;
} Layouts;

static void add_layout(Layouts *layouts, const Shape *shape, Run at)
{
  while (shape && shape->kind == SHAPE_ARRAY)
    shape = shape->element;
  if (shape && !at.stride && (!at.offset || at.offset >= shape->size))
    shape = with_carved_tail(layouts->points_to, layouts->copy, shape);
  if (!shape || !matters(shape) || shape->size <= 0 || at.stride % shape->size)
    return;
  int64_t start = has_flexible_array(shape) ? at.offset : (at.offset % shape->size + shape->size) % shape->size;
  if (start >= 0 && layouts->count < MOST_LAYOUTS)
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

/* The struct that an untyped block is addressed as, at the first access that says so. */
static void add_used_layout(Layouts *layouts, const PointsTo *points_to, Target side)
{
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      const Value *base = instr->op == OP_LOAD || instr->op == OP_STORE ? operand_of(instr, 0) : NULL;
      while (base && !(base->pointee && base->pointee->kind == SHAPE_RECORD) && defined_by(base, OP_OFFSET))
        base = operand_of(base->definition, 0);
      const Shape *shape = base && !instr->is_phantom ? base->pointee : NULL;
      TargetList targets = shape && shape->kind == SHAPE_RECORD ? targets_of(points_to, base) : (TargetList){0};
      if (targets.count != 1 || targets.items[0].object != side.object)
        continue;
      Run run = targets.items[0].place.run;
      add_layout(layouts, shape,
                 (Run){side.place.run.offset - run.offset, common_divisor(side.place.run.stride, run.stride), 0});
      return;
    }
}

/* Generic code indexes a typed pointer by bytes. */
static void add_indexed_layout(Layouts *layouts, const Value *pointer)
{
  Place place = {0};
  for (; !pointer->pointee && defined_by(pointer, OP_OFFSET); pointer = operand_of(pointer->definition, 0))
    place = place_after_offset(place, operand_of(pointer->definition, 1));
  if (place.run.stride)
    add_layout(layouts, pointer->pointee, place.run);
}

/* In order of trust: the assignment's type, declared objects, the pointers' types, and how the objects are used. */
static Layouts likely_layouts(const PointsTo *points_to, const Instr *copy)
{
  Layouts layouts = {.points_to = points_to, .copy = copy};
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
    add_indexed_layout(&layouts, operand_of(copy, side));
    TargetList targets = targets_of(points_to, operand_of(copy, side));
    for_each (target, targets)
      types |= target.object->accessed_types |
               (target.object->shape ? contents_of(target.object->shape).types & FLOAT_TYPES : 0);
  }
  for (unsigned side = 0; side < sides && !layouts.count; side++) {
    TargetList targets = targets_of(points_to, operand_of(copy, side));
    for_each (target, targets)
      if (!target.object->shape && !layouts.count)
        add_used_layout(&layouts, points_to, target);
  }
  if (!(types & INTEGER_TYPES))
    add_layout(&layouts, sole_scalar(types), (Run){0});
  if (!layouts.count && (types & FLOAT_TYPES))
    add_layout(&layouts, element_by_accesses(points_to, copy), (Run){0});
  return layouts;
}

/* The bytes from an array field to the end of the fields after it that have the same scalar type. */
static int64_t size_of_like_fields(const Instr *member)
{
  Address address = split_address(operand_of(member, 0));
  const Shape *record = address.base->symbol ? address.base->symbol->shape : address.base->pointee;
  int64_t size = member->size;
  if (record)
    for_each (field, record->fields)
      if (field.offset == address.offset + size && field.shape->size > 0 &&
          contents_of(field.shape).types == contents_of(result_of(member)->pointee).types)
        size += field.shape->size;
  return size;
}

/* A size that is not constant may run from one array field into the next, which the analyses must then know. */
static void widen_field(Module *module, Instr *copy, unsigned side)
{
  const Instr *member = defined_by(operand_of(copy, side), OP_MEMBER);
  const Shape *array = member ? result_of(member)->pointee : NULL;
  if (!array || !array->holds_float || access_size(copy) != UNKNOWN_SIZE)
    return;
  Builder builder = builder_before(module, copy);
  Value *wider = copy->operands.items[side] = build_unary(&builder, OP_MEMBER, operand_of(member, 0));
  wider->definition->size = size_of_like_fields(member);
  build_op(&builder, OP_STOP_IF,
           build_binary(&builder, OP_LT, build_i64(&builder, wider->definition->size), operand_of(copy, 2)),
           new_string(module, "in a derivative, memcpy or memset runs from an array of floats into other fields"));
}

static const Shape *declared_word(const PointsTo *points_to, const Value *pointer)
{
  TargetList targets = targets_of(points_to, pointer);
  const Shape *shape = pointer->pointee ? pointer->pointee : targets.count == 1 ? targets.items[0].object->shape : NULL;
  while (shape && shape->kind == SHAPE_ARRAY)
    shape = shape->element;
  bool is_word = shape && shape->kind == SHAPE_SCALAR && is_integer(shape->scalar);
  return is_word && (shape->size == 4 || shape->size == 8) ? shape : NULL;
}

/* Integers are moved as such, so that the rules for loads and stores tell whether they carry the bits of floats. */
static bool spell_out_words(const PointsTo *points_to, Instr *copy)
{
  const Shape *to = declared_word(points_to, operand_of(copy, 0)),
              *from = declared_word(points_to, operand_of(copy, 1));
  const Shape *word = to ? to : from;
  if (!word || (from && from->size != word->size) || known_multiple(operand_of(copy, 2)) % word->size)
    return false;
  Builder builder = builder_before(points_to->program->module, copy);
  Instr *branch = build_direction(&builder, copy);
  for (unsigned arm = 0; arm <= copy->may_overlap; arm++) {
    Cursor cursor = {builder_in(&builder, branch->blocks[arm]), operand_of(copy, 0), operand_of(copy, 1), arm == 1};
    Value *count = build_binary(&cursor.builder, OP_DIV, operand_of(copy, 2), build_i64(&builder, word->size));
    if (access_size(copy) != word->size)
      cursor = enter_loop(cursor, word, build_binary(&cursor.builder, OP_MAX, count, build_i64(&builder, 0)));
    emit_scalar(cursor, word);
  }
  copy->is_spelled_out = true;
  copy->shape = word;
  return true;
}

/* One block may be carved into a table of rows and their floats, so a layout with floats goes first. */
static bool spell_out(const PointsTo *points_to, Instr *copy)
{
  Layouts layouts = likely_layouts(points_to, copy);
  for (unsigned side = 0; side <= (copy->op == OP_COPY); side++)
    widen_field(points_to->program->module, copy, side);
  for (unsigned pass = 0; pass < 2; pass++)
    for (unsigned i = 0; i < layouts.count; i++)
      if (layouts.items[i].shape->holds_float == (pass == 0) &&
          try_layout(points_to->program->module, copy, layouts.items[i])) {
        if (!layouts.items[i].start)
          require_whole_structs(points_to, copy);
        return true;
      }
  return copy->op == OP_COPY && spell_out_words(points_to, copy);
}

bool spell_out_copies(const PointsTo *points_to)
{
  bool changed = false;
  for_each (procedure, points_to->program->procedures)
    replace_byte_loops(points_to, procedure->copy);
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (instr->op == OP_COPY || instr->op == OP_FILL) {
        instr->is_spelled_out = false;
        spell_out(points_to, instr);
        changed = true;
      }
  return changed;
}
