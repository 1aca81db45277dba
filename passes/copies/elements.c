#include "copies/elements.h"

#include "analysis/address.h"

enum { LARGEST_ELEMENT = 512 };

typedef struct Survey {
  const PointsTo *points_to;
  TargetList blocks;
  Run period; /* of the move's two ends and its size, and of each access */
  LIST_OF(Field) accesses;
} Survey;

static bool is_block(const Survey *survey, const Object *object)
{
  for_each (block, survey->blocks)
    if (block.object == object)
      return true;
  return false;
}

static bool stays_in_blocks(const Survey *survey, const Instr *copy)
{
  unsigned inside = 0, outside = 0;
  for (unsigned side = 0; side < 2; side++) {
    TargetList targets = targets_of(survey->points_to, operand_of(copy, side));
    for_each (target, targets)
      ++*(is_block(survey, target.object) ? &inside : &outside);
  }
  return !inside || !outside;
}

static void note_access(Survey *survey, const Instr *access)
{
  TargetList targets = targets_of(survey->points_to, operand_of(access, 0));
  for_each (target, targets)
    if (is_block(survey, target.object)) {
      Field field = {target.place.run.offset - survey->period.offset, scalar_shape(access_type(access))};
      survey->period.stride = common_divisor(survey->period.stride, target.place.run.stride);
      list_push(survey->points_to->program->arena, survey->accesses, field);
    }
}

/* Null if two accesses disagree on some bytes. */
static const Shape *fold_accesses(const Survey *survey)
{
  Arena *arena = &survey->points_to->program->module->arena;
  int64_t size = survey->period.stride, end = 0;
  Shape *element = arena_new(arena, Shape);
  *element = (Shape){SHAPE_RECORD, size, .may_reach_float = true};
  for (int64_t at = 0; at < size; at++)
    for_each (access, survey->accesses) {
      if ((access.offset - at) % size ||
          (at < end && list_last(element->fields).offset == at && list_last(element->fields).shape == access.shape))
        continue;
      if (at < end || at + access.shape->size > size)
        return NULL;
      list_push(arena, element->fields, (Field){at, access.shape});
      element->holds_float |= access.shape->holds_float;
      element->holds_pointer |= access.shape->holds_pointer;
      end = at + access.shape->size;
    }
  return element;
}

const Shape *element_by_accesses(const PointsTo *points_to, const Instr *move)
{
  Survey survey = {points_to, .blocks = targets_of(points_to, operand_of(move, 0))};
  if (move->op != OP_COPY || !survey.blocks.count)
    return NULL;
  Place ends = {.run = {survey.blocks.items[0].place.run.offset, known_multiple(operand_of(move, 2))}};
  for (unsigned side = 0; side < 2; side++) {
    TargetList targets = targets_of(points_to, operand_of(move, side));
    for_each (target, targets) {
      const Object *block = target.object;
      if (block->kind != OBJECT_HEAP || block->is_lent || block->is_kept || block->is_readable || block->is_output)
        return NULL;
      join_places(&ends, target.place);
    }
  }
  survey.period = ends.run;
  for_each (procedure, points_to->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      if (instr->op == OP_COPY && !stays_in_blocks(&survey, instr))
        return NULL;
      if ((instr->op == OP_LOAD || instr->op == OP_STORE) && !instr->is_phantom)
        note_access(&survey, instr);
    }
  return survey.period.stride > 0 && survey.period.stride <= LARGEST_ELEMENT ? fold_accesses(&survey) : NULL;
}
