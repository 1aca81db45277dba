/* Every refusal. Each is a place where something varied meets something useful with no derivative between them.

   Needs:  activity and shadows.
   Leaves: a program that the later passes cannot fail on. */
#include "diagnose/refuse.h"

#include "diagnose/refusal.h"

static const char bits_cure[] = "use floating-point operations such as 'frexp', 'ldexp' and 'copysign' instead";

static const char *name_of_bits(const Checker *checker, const Value *bits)
{
  while (!bits->name && (defined_by(bits, OP_BITCAST) || defined_by(bits, OP_CONVERT)))
    bits = operand_of(bits->definition, 0);
  return !bits->name && defined_by(bits, OP_LOAD) ? name_behind(checker, operand_of(bits->definition, 0)) : bits->name;
}

static bool check_arithmetic(Checker *checker, const Instr *instr)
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
  return refuse(checker, instr, "integer arithmetic on the bits of %s: it has no derivative; %s",
                quoted(checker, name_of_bits(checker, first), "a floating-point value"), bits_cure);
}

static bool check_instr(Checker *checker, const Instr *instr)
{
  if (has_property(instr, IS_PURE))
    return check_arithmetic(checker, instr);
  if (has_property(instr, IS_ACCESS))
    return check_access(checker, instr);
  return (instr->op == OP_CALL || instr->op == OP_OPAQUE) &&
         (check_crossing(checker, instr) || check_foreign(checker, instr) || check_reallocation(checker, instr));
}

static bool check_program(Checker *checker)
{
  if (check_obstacles(checker))
    return true;
  for_each (procedure, checker->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (check_instr(checker, instr))
        return true;
  return check_statics(checker);
}

bool refuse_if_wrong(const Shadows *shadows)
{
  Checker checker = {shadows, shadows->activity, shadows->activity->program, {0}};
  if (!check_program(&checker))
    return false;
  checker.program->module->host->report(&checker.refusal);
  return true;
}
