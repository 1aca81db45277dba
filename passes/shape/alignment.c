/* An integer may be the distance to another object, so not every sum stays in its pointer's. Constants, padding and the
   alignment itself do. So does what is added to an aligned address, since GCC turns `(char *)u + n` into such a sum. */
#include "shape/alignment.h"

#include "ir/const.h"

enum { DEEPEST = 10 };

typedef struct Source {
  Value *pointer;
  bool is_aligned;
} Source;

static const Value *without_casts(const Value *value)
{
  while (defined_by(value, OP_CONVERT) && is_integer(operand_of(value->definition, 0)->type))
    value = operand_of(value->definition, 0);
  return value;
}

/* The `a` of `a - 1`, `-a` or `~(a - 1)`. */
static const Value *alignment_in(const Value *value)
{
  const Instr *instr = without_casts(value)->definition;
  bool is_step =
      instr && (instr->op == OP_NOT || instr->op == OP_NEG || (instr->op == OP_ADD && operand_of(instr, 1)->constant));
  return is_step ? alignment_in(operand_of(instr, 0)) : without_casts(value);
}

static bool is_high_mask(const Value *value)
{
  return defined_by(without_casts(value), OP_NOT) || defined_by(without_casts(value), OP_NEG);
}

static bool is_low_mask(const Value *value)
{
  const Instr *sum = defined_by(without_casts(value), OP_ADD);
  int64_t number;
  return const_get_int(sum ? operand_of(sum, 1) : value, &number) &&
         (sum ? number == -1 : number >= 0 && number <= INT32_MAX);
}

static bool may_use_address(const Value *value, unsigned depth)
{
  const Instr *instr = value->definition;
  if (value->type == TY_PTR || !depth)
    return true;
  if (instr && has_property(instr, IS_PURE) && is_wide(value->type))
    for_each (operand, instr->operands)
      if (may_use_address(operand, depth - 1))
        return true;
  return false;
}

/* The two values that a selection or a branch gives one of. */
static bool find_choices(const Value *value, Value *choices[2])
{
  const Instr *select = defined_by(value, OP_SELECT), *branch = defined_by(value, OP_IF);
  for (unsigned arm = 0; arm < 2; arm++) {
    choices[arm] = select ? operand_of(select, 1 + arm) : NULL;
    if (branch && branch->blocks[arm]->last->op == OP_YIELD)
      for_each (result, branch->results)
        if (result == value)
          choices[arm] = resolve(operand_of(branch->blocks[arm]->last, result_at));
  }
  return choices[0] && choices[1];
}

/* The alignment that bounds a remainder, or what a remainder lacks of it. Null for any other value. */
static const Value *bound_of_padding(const Value *value)
{
  const Instr *instr = without_casts(value)->definition;
  Value *choices[2];
  if (find_choices(without_casts(value), choices))
    return choices[0]->constant || choices[1]->constant ? bound_of_padding(choices[choices[0]->constant != NULL])
                                                        : NULL;
  if (!instr || !has_property(instr, IS_PURE) || instr->operands.count < 2)
    return NULL;
  const Value *a = operand_of(instr, 0), *b = operand_of(instr, 1);
  switch (instr->op) {
  case OP_REM:
    return alignment_in(b);
  case OP_AND:
    return is_low_mask(b) ? alignment_in(b) : is_low_mask(a) ? alignment_in(a) : NULL;
  case OP_SUB: {
    const Value *bound = bound_of_padding(b);
    return a->constant || alignment_in(a) == bound ? bound : NULL;
  }
  default:
    return NULL;
  }
}

/* `alignment` is the one that the value goes on to be rounded to, or null. */
static Source source_of(Value *value, const Value *alignment, unsigned depth);

static Source aligned_source(Value *value, const Value *alignment, unsigned depth)
{
  return (Source){source_of(value, alignment, depth).pointer, true};
}

/* Of `value op other`. */
static Source source_through(Op op, Value *value, const Value *other, const Value *alignment, unsigned depth)
{
  if (op == OP_MUL || op == OP_SHL) {
    const Instr *quotient = defined_by(value, op == OP_MUL ? OP_DIV : OP_SHR);
    return quotient && operand_of(quotient, 1) == other
               ? aligned_source(operand_of(quotient, 0), alignment_in(other), depth)
               : (Source){0};
  }
  if (op == OP_AND || op == OP_OR) {
    bool keeps_high_bits = op == OP_AND ? is_high_mask(other) || (other->constant && !is_low_mask(other))
                                        : is_low_mask(other) || other->constant;
    return keeps_high_bits && !may_use_address(other, DEEPEST) ? aligned_source(value, alignment_in(other), depth)
                                                               : (Source){0};
  }
  if (op != OP_ADD && op != OP_SUB)
    return (Source){0};
  if (bound_of_padding(other))
    return aligned_source(value, bound_of_padding(other), depth);
  Source source = source_of(value, alignment, depth);
  bool stays =
      other->constant || alignment_in(other) == alignment || (source.is_aligned && !may_use_address(other, DEEPEST));
  return stays ? source : (Source){0};
}

static Source source_of(Value *value, const Value *alignment, unsigned depth)
{
  const Instr *instr = value->definition;
  if (value->type == TY_PTR)
    return (Source){value, false};
  if (!instr || !is_wide(value->type) || !depth)
    return (Source){0};
  if (instr->op == OP_CONVERT)
    return source_of(operand_of(instr, 0), alignment, depth - 1);
  Value *choices[2];
  if (find_choices(value, choices)) {
    Source a = source_of(choices[0], alignment, depth - 1), b = source_of(choices[1], alignment, depth - 1);
    return (Source){a.pointer == b.pointer ? a.pointer : NULL, a.is_aligned || b.is_aligned};
  }
  Source source = {0};
  unsigned sides = instr->operands.count != 2 ? 0 : has_property(instr, IS_COMMUTATIVE) ? 2 : 1;
  for (unsigned side = 0; side < sides && !source.pointer; side++)
    source = source_through(instr->op, operand_of(instr, side), operand_of(instr, !side), alignment, depth - 1);
  return source;
}

Value *underlying_pointer(Value *integer)
{
  return source_of(integer, NULL, DEEPEST).pointer;
}
