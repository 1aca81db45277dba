/* Refuse integer arithmetic on the bits of an active value. */
#include "analysis/address.h"
#include "analysis/bits.h"
#include "diagnose/refusal.h"

const char bits_cure[] = "use floating-point operations such as 'frexp', 'ldexp' and 'copysign' instead";

/* The name of the float that an integer has the bits of, or else of the nearest integer. */
static const char *name_of_bits(const Checker *checker, const Value *bits)
{
  const char *name = NULL;
  for (; !is_float(bits->type) && bits->definition && moves_bits(bits->definition) && !defined_by(bits, OP_SELECT);
       bits = operand_of(bits->definition, 0))
    name = name ? name : bits->name;
  const Instr *load = defined_by(bits, OP_LOAD);
  const char *source = load ? name_behind(checker, operand_of(load, 0)) : NULL;
  return is_float(bits->type) && bits->name ? bits->name : source ? source : name ? name : bits->name;
}

bool check_arithmetic(Checker *checker, const Instr *instr)
{
  const Activity *activity = checker->activity;
  if (instr->op == OP_MATH || !is_active(activity, result_of(instr)))
    return false;
  const Value *first = operand_of(instr, 0);
  if (instr->op == OP_BITCAST && !variation_of(activity, first))
    return refuse_foreign(checker, first->definition, "its result is used as the bits of a floating-point value",
                          foreign_cure(first->definition));
  if (moves_bits(instr) ? !is_integer(result_of(instr)->type) || type_size(result_of(instr)->type) >= 4
                        : is_float(first->type))
    return false;
  const Value *varied = variation_of(activity, first) ? first : list_last(instr->operands);
  return refuse(checker, instr, "integer arithmetic on the bits of %s: it has no derivative; %s",
                quoted(checker, name_of_bits(checker, varied), "a floating-point value"), bits_cure);
}

static bool is_written_as_integer(const Cell *number, int64_t offset)
{
  for_each (cell, number->neighbours)
    if (cell->is_written && is_integer(cell->type) && cell->place.run.offset == offset)
      return true;
  return false;
}

static bool is_modified_in_place(const Instr *store)
{
  const Value *value = operand_of(store, 1);
  while (value->definition && has_property(value->definition, IS_PURE))
    value = operand_of(value->definition, 0);
  const Instr *load = defined_by(value, OP_LOAD);
  return load && operand_of(load, 0) == operand_of(store, 0);
}

/* What is left of the float keeps its slope, scaled or negated. In a pool or a tagged union, nothing is left. */
bool check_partial_store(Checker *checker, const Instr *store)
{
  const Activity *activity = checker->activity;
  CellList cells = is_integer(access_type(store)) ? cells_at(activity->cells, store, 0) : (CellList){0};
  for_each (cell, cells)
    for_each (number, cell->neighbours) {
      Run part = cell->place.run, whole = number->place.run;
      const Shape *shape = cell->object->shape;
      if (number->type == TY_COUNT || !is_float(number->type) || part.size >= whole.size || part.stride % whole.size ||
          (part.offset + part.size - whole.offset) % whole.size || !is_varied_before(activity, number, store) ||
          !is_useful_after(activity, number, store))
        continue;
      bool is_alone = !part.stride && shape && (shape->is_union || shape->kind == SHAPE_SCALAR) &&
                      !is_written_as_integer(number, whole.offset);
      if (is_alone || (part.size == 1 && is_modified_in_place(store)))
        return refuse(checker, store, "this store to the sign or the exponent of %s: it has no derivative; %s",
                      quoted(checker, cell->object->name, "a floating-point value"), bits_cure);
    }
  return false;
}
