/* No identity changes a floating-point result or a derivative. Those on integers push constants outward and widen
   signed arithmetic to 64 bits, which leaves addresses affine in loop indices with no narrow type in between. */
#include "shape/algebra.h"

#include "shape/alignment.h"
#include "shape/masks.h"

typedef struct Rewrite {
  Simplifier *simplifier;
  Builder builder;
  Instr *instr;
  Type type;
  Value *a, *b; /* the first two operands */
} Rewrite;

static Value *binary(Rewrite *rewrite, Op op, Value *a, Value *b)
{
  return simplified(rewrite->simplifier, build_binary(&rewrite->builder, op, a, b));
}

static Value *invert(Rewrite *rewrite, Value *condition)
{
  return simplified(rewrite->simplifier, build_unary(&rewrite->builder, OP_NOT, condition));
}

static Value *convert(Rewrite *rewrite, Type type, Value *value)
{
  return value->type == type ? value : simplified(rewrite->simplifier, build_convert(&rewrite->builder, type, value));
}

static Value *choose(Rewrite *rewrite, Value *condition, Value *if_true, Value *if_false)
{
  Value *chosen = build_select(&rewrite->builder, condition, if_true, if_false);
  chosen->is_linear = result_of(rewrite->instr)->is_linear;
  return simplified(rewrite->simplifier, chosen);
}

/* The instruction that defines `value`, if it is `op` with a constant second operand. */
static const Instr *with_constant(const Value *value, Op op)
{
  const Instr *instr = defined_by(value, op);
  return instr && operand_of(instr, 1)->constant ? instr : NULL;
}

static bool is_negative_zero(const Rewrite *rewrite, const Value *value)
{
  return const_equals(value, 0) && value != const_int(rewrite->builder.module, value->type, 0);
}

/* Null if combining the constants overflows. */
static Value *combined_constant(Rewrite *rewrite, Op op, Value *a, Value *b)
{
  Instr probe = {.op = op, .operands = {(Value *[]){a, b}, 2, 2}, .results = {(Value *[]){a}, 1, 1}};
  return const_fold(rewrite->builder.module, &probe);
}

static Value *merge_constants(Rewrite *rewrite, Op combine)
{
  const Instr *inner = rewrite->b->constant ? with_constant(rewrite->a, rewrite->instr->op) : NULL;
  Value *merged = inner ? combined_constant(rewrite, combine, operand_of(inner, 1), rewrite->b) : NULL;
  return merged ? binary(rewrite, inner->op, operand_of(inner, 0), merged) : NULL;
}

static Value *simplify_add(Rewrite *rewrite)
{
  if (is_float(rewrite->type))
    return is_negative_zero(rewrite, rewrite->b) ? rewrite->a : NULL;
  if (rewrite->b->constant)
    return const_equals(rewrite->b, 0) ? rewrite->a : merge_constants(rewrite, OP_ADD);
  for (unsigned side = 0; side < 2 && rewrite->type == TY_U64; side++) {
    const Instr *sum = with_constant(operand_of(rewrite->instr, side), OP_ADD);
    if (sum)
      return binary(rewrite, OP_ADD, binary(rewrite, OP_ADD, operand_of(sum, 0), operand_of(rewrite->instr, !side)),
                    operand_of(sum, 1));
  }
  return NULL;
}

static Value *simplify_sub(Rewrite *rewrite)
{
  if (is_float(rewrite->type))
    return NULL;
  Value *zero = const_int(rewrite->builder.module, rewrite->type, 0);
  Value *negated = rewrite->b->constant ? combined_constant(rewrite, OP_SUB, zero, rewrite->b) : NULL;
  return negated ? binary(rewrite, OP_ADD, rewrite->a, negated) : rewrite->a == rewrite->b ? zero : NULL;
}

static Value *simplify_mul(Rewrite *rewrite)
{
  if (const_equals(rewrite->b, 1))
    return rewrite->a;
  if (is_float(rewrite->type) || !rewrite->b->constant)
    return NULL;
  if (const_equals(rewrite->b, 0))
    return rewrite->b;
  const Instr *sum = is_wide(rewrite->type) ? with_constant(rewrite->a, OP_ADD) : NULL;
  Value *term = sum ? combined_constant(rewrite, OP_MUL, operand_of(sum, 1), rewrite->b) : NULL;
  if (term)
    return binary(rewrite, OP_ADD, binary(rewrite, OP_MUL, operand_of(sum, 0), rewrite->b), term);
  return merge_constants(rewrite, OP_MUL);
}

static Value *simplify_div(Rewrite *rewrite)
{
  return const_equals(rewrite->b, 1) ? rewrite->a : NULL;
}

static Value *simplify_scale(Rewrite *rewrite)
{
  if (const_equals(rewrite->a, 0))
    return rewrite->a;
  return rewrite->a->constant ? binary(rewrite, OP_MUL, rewrite->a, rewrite->b) : NULL;
}

static Value *simplify_involution(Rewrite *rewrite)
{
  const Instr *inner = defined_by(rewrite->a, rewrite->instr->op);
  return inner ? operand_of(inner, 0) : NULL;
}

static Value *simplify_logic(Rewrite *rewrite)
{
  bool is_and = rewrite->instr->op == OP_AND;
  if (rewrite->a == rewrite->b)
    return rewrite->a;
  if (const_equals(rewrite->b, 0))
    return is_and ? rewrite->b : rewrite->a;
  if (rewrite->type == TY_BOOL && rewrite->b->constant)
    return is_and ? rewrite->a : rewrite->b;
  const Instr *inner = defined_by(rewrite->a, rewrite->instr->op);
  return inner && (operand_of(inner, 0) == rewrite->b || operand_of(inner, 1) == rewrite->b) ? rewrite->a : NULL;
}

static Value *simplify_equality(Rewrite *rewrite)
{
  Op op = rewrite->instr->op;
  Value *a = rewrite->a, *b = rewrite->b;
  if (a == b && !is_float(a->type))
    return const_bool(rewrite->builder.module, op == OP_EQ);
  if (!b->constant)
    return NULL;
  if (a->type == TY_BOOL)
    return const_equals(b, op == OP_EQ) ? a : invert(rewrite, a);
  if (defined_by(a, OP_SLOT) && const_equals(b, 0))
    return const_bool(rewrite->builder.module, op == OP_NE);
  const Instr *cast = defined_by(a, OP_CONVERT), *select = defined_by(a, OP_SELECT);
  if (cast && operand_of(cast, 0)->type == TY_BOOL && const_equals(b, 0))
    return op == OP_NE ? operand_of(cast, 0) : invert(rewrite, operand_of(cast, 0));
  if (select && !is_float(a->type) && (operand_of(select, 1)->constant || operand_of(select, 2)->constant))
    return choose(rewrite, operand_of(select, 0), binary(rewrite, op, operand_of(select, 1), b),
                  binary(rewrite, op, operand_of(select, 2), b));
  return NULL;
}

/* 0 < max(n, 0) is the test of a trip count. */
static Value *simplify_less(Rewrite *rewrite)
{
  const Instr *larger = defined_by(rewrite->b, OP_MAX);
  if (larger && is_integer(rewrite->a->type) && operand_of(larger, 1) == rewrite->a)
    return binary(rewrite, OP_LT, rewrite->a, operand_of(larger, 0));
  return NULL;
}

static Value *simplify_select(Rewrite *rewrite)
{
  Value *condition = rewrite->a, *if_true = rewrite->b, *if_false = operand_of(rewrite->instr, 2);
  if (condition->constant)
    return const_equals(condition, 1) ? if_true : if_false;
  if (if_true == if_false || is_undefined(if_false))
    return if_true;
  if (is_undefined(if_true))
    return if_false;
  if (defined_by(condition, OP_NOT))
    return choose(rewrite, operand_of(condition->definition, 0), if_false, if_true);
  if (rewrite->type != TY_BOOL)
    return NULL;
  if (if_false->constant)
    return const_equals(if_false, 0) ? binary(rewrite, OP_AND, condition, if_true)
                                     : binary(rewrite, OP_OR, invert(rewrite, condition), if_true);
  if (if_true->constant)
    return const_equals(if_true, 1) ? binary(rewrite, OP_OR, condition, if_false)
                                    : binary(rewrite, OP_AND, invert(rewrite, condition), if_false);
  return NULL;
}

static Value *restore_pointer(Rewrite *rewrite)
{
  Value *pointer = underlying_pointer(rewrite->a);
  if (!pointer)
    return NULL;
  Value *bytes = binary(rewrite, OP_SUB, convert(rewrite, TY_U64, rewrite->a), convert(rewrite, TY_U64, pointer));
  return binary(rewrite, OP_OFFSET, pointer, convert(rewrite, TY_I64, bytes));
}

static Value *simplify_convert(Rewrite *rewrite)
{
  const Instr *inner = rewrite->a->definition;
  Type from = rewrite->a->type;
  if (from == rewrite->type)
    return rewrite->a;
  if (rewrite->type == TY_PTR)
    return restore_pointer(rewrite);
  if (!inner || !is_wide(rewrite->type) || !is_integer(from) || type_size(from) > 8)
    return NULL;
  if (inner->op == OP_CONVERT) {
    Type source = operand_of(inner, 0)->type;
    bool keeps_value =
        inner->is_exact || is_wide(from) || (type_size(source) < type_size(from) && type_table[from].is_signed);
    return keeps_value && is_integer(source) ? convert(rewrite, rewrite->type, operand_of(inner, 0)) : NULL;
  }
  bool is_ring = inner->op == OP_ADD || inner->op == OP_SUB || inner->op == OP_MUL;
  if (is_ring && type_table[from].is_signed)
    return binary(rewrite, inner->op, convert(rewrite, rewrite->type, operand_of(inner, 0)),
                  convert(rewrite, rewrite->type, operand_of(inner, 1)));
  return NULL;
}

static Value *simplify_bitcast(Rewrite *rewrite)
{
  const Instr *inner = defined_by(rewrite->a, OP_BITCAST);
  Value *source = inner ? operand_of(inner, 0) : NULL;
  if (source && source->type == rewrite->type)
    return source;
  if (source && is_integer(source->type) && is_integer(rewrite->type))
    return convert(rewrite, rewrite->type, source);
  return simplify_masking(rewrite->simplifier, rewrite->builder, rewrite->instr);
}

static Value *simplify_offset(Rewrite *rewrite)
{
  if (rewrite->b->constant)
    return const_equals(rewrite->b, 0) ? rewrite->a : merge_constants(rewrite, OP_ADD);
  const Instr *cast = defined_by(rewrite->b, OP_CONVERT);
  const Instr *sum = with_constant(cast ? operand_of(cast, 0) : rewrite->b, OP_ADD);
  if (!sum || !is_wide(result_of(sum)->type))
    return NULL;
  Value *varying = binary(rewrite, OP_OFFSET, rewrite->a, convert(rewrite, TY_I64, operand_of(sum, 0)));
  return binary(rewrite, OP_OFFSET, varying, convert(rewrite, TY_I64, operand_of(sum, 1)));
}

static Value *(*const identities[OP_COUNT])(Rewrite *) = {
    [OP_ADD] = simplify_add,        [OP_SUB] = simplify_sub,         [OP_MUL] = simplify_mul,
    [OP_DIV] = simplify_div,        [OP_SCALE] = simplify_scale,     [OP_NEG] = simplify_involution,
    [OP_NOT] = simplify_involution, [OP_AND] = simplify_logic,       [OP_OR] = simplify_logic,
    [OP_EQ] = simplify_equality,    [OP_NE] = simplify_equality,     [OP_LT] = simplify_less,
    [OP_SELECT] = simplify_select,  [OP_CONVERT] = simplify_convert, [OP_BITCAST] = simplify_bitcast,
    [OP_OFFSET] = simplify_offset,
};

static bool has_constant_operands(const Instr *instr)
{
  for_each (operand, instr->operands)
    if (!operand->constant)
      return false;
  return true;
}

static bool has_linear_operand(const Instr *instr)
{
  for_each (operand, instr->operands)
    if (operand->is_linear)
      return true;
  return false;
}

Value *apply_identities(Simplifier *simplifier, Module *module, Instr *instr)
{
  Value **operands = instr->operands.items;
  if (instr->op == OP_MATH || instr->op == OP_MEMBER)
    return NULL;
  if (result_of(instr)->is_linear && !has_linear_operand(instr))
    return const_int(module, result_of(instr)->type, 0);
  if (has_constant_operands(instr))
    return const_fold(module, instr);
  if (has_property(instr, IS_COMMUTATIVE) && operands[0]->constant) {
    Value *constant = operands[0];
    operands[0] = operands[1];
    operands[1] = constant;
  }
  Rewrite rewrite = {simplifier,  builder_before(module, instr),
                     instr,       result_of(instr)->type,
                     operands[0], instr->operands.count > 1 ? operands[1] : NULL};
  return identities[instr->op] ? identities[instr->op](&rewrite) : NULL;
}
