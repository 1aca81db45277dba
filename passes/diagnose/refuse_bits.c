/* Refuse integer arithmetic on the bits of an active value. */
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
  const char *source = defined_by(bits, OP_LOAD) ? name_behind(checker, operand_of(bits->definition, 0)) : NULL;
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
