#include "copies/carved.h"

#include "analysis/shadows.h"
#include "ir/build.h"

static int64_t constant_term(const Value *bytes, unsigned depth)
{
  const Instr *instr = depth ? bytes->definition : NULL;
  int64_t number = 0;
  if (instr && instr->op == OP_CONVERT)
    return constant_term(operand_of(instr, 0), depth - 1);
  if (!instr || (instr->op != OP_ADD && instr->op != OP_MUL))
    return const_get_int(bytes, &number) ? number : 0;
  int64_t a = constant_term(operand_of(instr, 0), depth - 1), b = constant_term(operand_of(instr, 1), depth - 1);
  return (instr->op == OP_ADD ? __builtin_add_overflow(a, b, &number) : __builtin_mul_overflow(a, b, &number)) ? 0
                                                                                                               : number;
}

static const Shape *target_of(Field field)
{
  return field.shape->kind == SHAPE_SCALAR ? field.shape->element : NULL;
}

/* The one float that casts show, or that a struct's pointers lead to, or its own. Null if it may be followed by
 * pointers. */
static const Shape *trailing_scalar(const Shape *record)
{
  if (record->tail)
    return record->tail;
  unsigned types = 0;
  for_each (field, record->fields) {
    const Shape *target = target_of(field);
    if (!field.shape->holds_pointer || target == record || (target && target->is_function))
      continue;
    if (!target || target->holds_pointer)
      return NULL;
    types |= contents_of(target).types;
  }
  types = (types ? types : contents_of(record).types) & FLOAT_TYPES;
  return types && !(types & (types - 1)) ? scalar_shape((Type)__builtin_ctz(types)) : NULL;
}

static bool has_pointer_after(const Object *object, const Shape *record)
{
  for_each (cell, object->pointers)
    if (cell->place.run.stride || cell->place.run.offset >= record->size)
      return true;
  return false;
}

static bool points_into_own_tail(const Object *object, const Shape *record)
{
  for_each (cell, object->pointers)
    for_each (target, cell->targets)
      for_each (field, record->fields)
        if (target.object == object && field.offset == cell->place.run.offset && target_of(field) &&
            target_of(field)->holds_float && target_of(field) != record &&
            (target.place.run.offset >= record->size || !record->holds_float))
          return true;
  return false;
}

static bool has_tail(const PointsTo *points_to, const Instr *copy, const Shape *record)
{
  const Value *bytes = operand_of(copy, 2);
  bool is_carved = record->tail || (!bytes->constant && known_multiple(bytes) % record->size &&
                                    constant_term(bytes, 8) >= record->size);
  for (unsigned side = 0; side <= (copy->op == OP_COPY); side++) {
    TargetList targets = targets_of(points_to, operand_of(copy, side));
    for_each (target, targets) {
      if (has_pointer_after(target.object, record))
        return false;
      is_carved |= points_into_own_tail(target.object, record);
    }
  }
  return is_carved;
}

static bool is_struct(const Shape *shape)
{
  return shape->kind == SHAPE_RECORD && !shape->is_union && shape->fields.count &&
         list_last(shape->fields).shape->size > 0;
}

const Shape *with_carved_tail(const PointsTo *points_to, const Instr *copy, const Shape *record)
{
  const Shape *scalar = is_struct(record) && !copy->shape ? trailing_scalar(record) : NULL;
  if (!scalar || record->size <= 0 || record->size % scalar->size || !has_tail(points_to, copy, record))
    return record;
  Arena *arena = &points_to->program->module->arena;
  Shape *tail = arena_new(arena, Shape), *whole = arena_new(arena, Shape);
  *tail = (Shape){SHAPE_ARRAY, UNKNOWN_SIZE, .element = scalar, .holds_float = true, .may_reach_float = true};
  *whole = (Shape){SHAPE_RECORD, record->size, .holds_float = true, .holds_pointer = record->holds_pointer,
                   .may_reach_float = true};
  for_each (field, record->fields)
    list_push(arena, whole->fields, field);
  list_push(arena, whole->fields, (Field){record->size, tail});
  return whole;
}

/* A size that is not constant is then taken to count elements of a field, or floats. */
static bool is_copied_in_part(const Shape *record)
{
  for_each (field, record->fields)
    if (field.shape->kind == SHAPE_ARRAY)
      return true;
  return !(contents_of(record).types & ~(unsigned)FLOAT_TYPES);
}

void require_whole_structs(const PointsTo *points_to, Instr *copy)
{
  const Shape *record = copy->shape;
  Value *bytes = operand_of(copy, 2);
  if (copy->op != OP_COPY || !is_struct(record) || !record->may_reach_float || is_copied_in_part(record) ||
      bytes->constant || known_multiple(bytes) % record->size == 0 ||
      !may_point_to(points_to, operand_of(copy, 1), OBJECT_LISTED))
    return;
  Builder builder = builder_before(points_to->program->module, copy->previous);
  Value *rest = build_binary(&builder, OP_REM, bytes, build_i64(&builder, record->size));
  build_op(
      &builder, OP_STOP_IF, build_convert(&builder, TY_BOOL, rest),
      new_string(builder.module, "in a derivative, memcpy copies a struct of the caller's and other data after it"));
}
