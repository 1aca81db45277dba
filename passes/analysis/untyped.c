#include "analysis/untyped.h"

#include "analysis/address.h"

bool is_behind_byte_pointer(Target target)
{
  return target.object->is_plain_bytes && target.blind && target.blind->op == OP_LOAD &&
         access_type(target.blind) == TY_PTR;
}

static bool is_bytes(const Shape *shape)
{
  while (shape && shape->kind == SHAPE_ARRAY)
    shape = shape->element;
  return !shape || (shape->kind == SHAPE_SCALAR && shape->size == 1);
}

static const Shape *byte_array_in(const Shape *record, int64_t offset)
{
  for_each (field, record->fields) {
    if (offset < field.offset || (field.shape->size != UNKNOWN_SIZE && offset >= field.offset + field.shape->size))
      continue;
    const Shape *inner = field.shape->kind == SHAPE_ARRAY && is_bytes(field.shape)
                             ? field.shape
                             : byte_array_in(field.shape, offset - field.offset);
    if (inner)
      return inner;
  }
  return NULL;
}

/* With a variable index, the offset may lie outside the array that the pointer was made from. */
const Shape *byte_array_at(Target target)
{
  Place place = target.place;
  return byte_array_in(target.object->shape, place.window.size ? place.window.offset : place.run.offset);
}

static bool is_untyped(Target target)
{
  const Shape *shape = target.object->shape;
  return shape && shape->kind == SHAPE_RECORD ? byte_array_at(target) != NULL : is_bytes(shape);
}

/* Such as a struct that is assigned with the array in it. */
static bool holds_only_integers_and_bytes(const Shape *shape)
{
  if (!shape || shape->holds_float || shape->holds_pointer)
    return false;
  for_each (field, shape->fields)
    if (holds_only_integers_and_bytes(field.shape))
      return true;
  return shape->kind == SHAPE_ARRAY && (is_bytes(shape) || holds_only_integers_and_bytes(shape->element));
}

static bool is_shared(const Object *object)
{
  return object->kind == OBJECT_LISTED || (object->kind == OBJECT_HEAP && (object->is_kept || object->is_output));
}

bool accesses_shared_byte(const PointsTo *points_to, const Instr *instr)
{
  if ((instr->op != OP_LOAD && instr->op != OP_STORE) || access_size(instr) != 1 || access_type(instr) == TY_BOOL ||
      !points_to->program->is_exported)
    return false;
  TargetList targets = targets_of(points_to, operand_of(instr, 0));
  for_each (target, targets)
    if (is_shared(target.object) && is_untyped(target))
      return true;
  return false;
}

bool copies_shared_bytes(const PointsTo *points_to, const Instr *instr)
{
  if (instr->op != OP_COPY || instr->is_spelled_out || !is_modular(points_to->program))
    return false;
  for (unsigned side = 0; side < 2; side++) {
    TargetList targets = targets_of(points_to, operand_of(instr, side));
    for_each (target, targets)
      if (is_shared(target.object) &&
          (is_untyped(target) || holds_only_integers_and_bytes(instr->shape ? instr->shape : target.object->shape)))
        return true;
  }
  return false;
}

bool copies_only_bytes(const PointsTo *points_to, const Instr *copy)
{
  if (!points_to->program->is_exported || !copies_shared_bytes(points_to, copy))
    return false;
  for (unsigned side = 0; side < 2; side++) {
    TargetList targets = targets_of(points_to, operand_of(copy, side));
    for_each (target, targets)
      if (!is_untyped(target) || !can_hold_shadows(target.object) || (target.blind && !is_behind_byte_pointer(target)))
        return false;
  }
  return true;
}

bool points_into_struct(const PointsTo *points_to, const Value *pointer)
{
  TargetList targets = targets_of(points_to, pointer);
  for_each (target, targets)
    if (!target.object->shape || target.object->shape->kind != SHAPE_RECORD)
      return false;
  return targets.count;
}

bool may_point_to_void(const PointsTo *points_to, const Value *pointer)
{
  TargetList targets = targets_of(points_to, pointer);
  for_each (target, targets)
    if (target.object->kind == OBJECT_LISTED && !target.object->shape)
      return true;
  return false;
}

bool may_be_behind_byte_pointer(const PointsTo *points_to, const Value *pointer)
{
  TargetList targets = targets_of(points_to, pointer);
  for_each (target, targets)
    if (is_behind_byte_pointer(target))
      return true;
  return false;
}
