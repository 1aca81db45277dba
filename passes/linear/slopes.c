/* The tangents of arithmetic. Every linear product has its tangent first and a primal value second. */
#include "ir/mathlib.h"
#include "linear/linearizer.h"
#include "partials/partials.h"

/* The helpers take and return null for a zero tangent. */

static Value *times(Linearizer *linearizer, Op op, Value *tangent, Value *factor)
{
  return tangent ? as_tangent(linearizer, build_binary(&linearizer->builder, op, tangent, factor)) : NULL;
}

static Value *plus(Linearizer *linearizer, Value *a, Value *b)
{
  return a && b ? times(linearizer, OP_ADD, a, b) : a ? a : b;
}

static Value *minus(Linearizer *linearizer, Value *a, Value *b)
{
  if (!a && b)
    return as_tangent(linearizer, build_unary(&linearizer->builder, OP_NEG, b));
  return b ? times(linearizer, OP_SUB, a, b) : a;
}

static Value *choice(Linearizer *linearizer, Value *condition, Value *a, Value *b)
{
  if (!a && !b)
    return NULL;
  Value *zero = const_int(linearizer->builder.module, (a ? a : b)->type, 0);
  return as_tangent(linearizer, build_select(&linearizer->builder, condition, a ? a : zero, b ? b : zero));
}

/* `above` if a > b, `below` if a < b, and halfway between them on a tie. */
static Value *by_order(Builder *builder, Value *a, Value *b, const char *above, const char *tie, const char *below)
{
  Module *module = builder->module;
  Value *rest = build_select(builder, build_binary(builder, OP_LT, a, b), const_parse(module, a->type, below),
                             const_parse(module, a->type, tie));
  return build_select(builder, build_binary(builder, OP_LT, b, a), const_parse(module, a->type, above), rest);
}

static Value *quotient_tangent(Linearizer *linearizer, const Instr *copy, Value *da, Value *db)
{
  Builder *builder = &linearizer->builder;
  Value *b = operand_of(copy, 1);
  Value *inverse = build_binary(builder, OP_DIV, const_int(builder->module, b->type, 1), b);
  Value *numerator = minus(linearizer, da, times(linearizer, OP_SCALE, db, result_of(copy)));
  return times(linearizer, b->constant && !const_equals(b, 0) ? OP_MUL : OP_SCALE, numerator, inverse);
}

static Value *operator_tangent(Linearizer *linearizer, const Instr *instr, const Instr *copy)
{
  Builder *builder = &linearizer->builder;
  bool is_binary = instr->operands.count > 1;
  Value *a = operand_of(copy, 0), *b = is_binary ? operand_of(copy, 1) : a;
  Value *da = tangent_of(linearizer, operand_of(instr, 0));
  Value *db = is_binary ? tangent_of(linearizer, operand_of(instr, 1)) : NULL;
  Value *zero = const_int(builder->module, a->type, 0), *first;
  switch (instr->op) {
  case OP_ADD:
    return plus(linearizer, da, db);
  case OP_SUB:
    return minus(linearizer, da, db);
  case OP_NEG:
    return minus(linearizer, NULL, da);
  case OP_MUL:
    first = times(linearizer, OP_MUL, da, b);
    return plus(linearizer, first, times(linearizer, OP_MUL, db, a));
  case OP_DIV:
    return quotient_tangent(linearizer, copy, da, db);
  case OP_SCALE:
    first = times(linearizer, OP_SCALE, da, b);
    db = times(linearizer, OP_MUL, db, a);
    if (linearizer->derivation->is_structural)
      return plus(linearizer, first, db);
    return plus(linearizer, first, choice(linearizer, build_binary(builder, OP_EQ, a, zero), NULL, db));
  case OP_ABS:
    return times(linearizer, OP_MUL, da, by_order(builder, a, zero, "1", "0", "-1"));
  case OP_MIN:
  case OP_MAX:
    first = times(linearizer, OP_MUL, instr->op == OP_MAX ? da : db, by_order(builder, a, b, "1", "0.5", "0"));
    return plus(linearizer, first,
                times(linearizer, OP_MUL, instr->op == OP_MAX ? db : da, by_order(builder, a, b, "0", "0.5", "1")));
  case OP_SELECT:
    return choice(linearizer, a, db, tangent_of(linearizer, operand_of(instr, 2)));
  default: /* a conversion or a move of bits; all else is refused */
    return da ? as_tangent(linearizer, build_convert(builder, tangent_type(result_of(instr)->type), da)) : NULL;
  }
}

/* An operand that was not chosen has no part in an infinite slope, as in sqrt(fmax(0, x)). A pattern keeps it. */
static Value *if_chosen(Linearizer *linearizer, Value *tangent, Value *share)
{
  Builder *builder = &linearizer->builder;
  Value *product = times(linearizer, OP_MUL, tangent, share);
  if (linearizer->derivation->is_structural)
    return product;
  return choice(linearizer, build_binary(builder, OP_NE, share, const_int(builder->module, share->type, 0)), product,
                NULL);
}

static Value *math_tangent(Linearizer *linearizer, const Instr *instr, const Instr *copy, unsigned result)
{
  Value *sum = NULL;
  for_each (operand, instr->operands) {
    Value *tangent = is_float(operand->type) ? tangent_of(linearizer, operand) : NULL;
    if (tangent && has_partial(copy, result, operand_at)) {
      Value *partial = build_partial(&linearizer->builder, copy, result, operand_at);
      tangent = as_tangent(linearizer, build_convert(&linearizer->builder, partial->type, tangent));
      Op product = has_singular_partials(copy) ? OP_SCALE : OP_MUL;
      sum = plus(linearizer, sum,
                 copy->math->flags & MATH_CHOOSES ? if_chosen(linearizer, tangent, partial)
                                                  : times(linearizer, product, tangent, partial));
    }
  }
  return sum;
}

void linearize_arithmetic(Linearizer *linearizer, const Instr *instr, const Instr *copy)
{
  for_each (result, instr->results)
    if (is_active(linearizer->activity, result))
      map_put(&linearizer->tangents, result,
              instr->op == OP_MATH ? math_tangent(linearizer, instr, copy, result_at)
                                   : operator_tangent(linearizer, instr, copy));
}
