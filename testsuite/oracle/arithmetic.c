/* The pure instructions, as ops.def gives them. It shares nothing with the passes' constant folder. */
#include "machine.h"

#include <math.h>

typedef __int128 Signed;

Scalar wrap_integer(Type type, Bits bits)
{
  unsigned spare = 128 - type_table[type].precision;
  bits <<= spare;
  return (Scalar){.bits = type_table[type].is_signed ? (Bits)((Signed)bits >> spare) : bits >> spare};
}

static bool is_less(Type type, Bits left, Bits right)
{
  return type_table[type].is_signed ? (Signed)left < (Signed)right : left < right;
}

static Bits divide(Oracle *oracle, Type type, Bits left, Bits right)
{
  if (!right)
    fault(oracle, "division by zero");
  return type_table[type].is_signed ? (Bits)((Signed)left / (Signed)right) : left / right;
}

static Bits shift(Oracle *oracle, Op op, Type type, Bits bits, Bits amount)
{
  if (amount >= type_table[type].precision)
    fault(oracle, "a shift by too much");
  if (op == OP_SHL)
    return wrap_integer(type, bits << amount).bits;
  return type_table[type].is_signed ? (Bits)((Signed)bits >> amount) : bits >> amount;
}

/* Arithmetic is not wrapped yet, so that the caller can see an overflow. */
static Bits integer_result(Oracle *oracle, Op op, Type type, Bits left, Bits right)
{
  switch (op) {
  case OP_ADD:
  case OP_OFFSET:
    return left + right;
  case OP_SUB:
    return left - right;
  case OP_MUL:
    return left * right;
  case OP_DIV:
    return divide(oracle, type, left, right);
  case OP_REM:
    return left - divide(oracle, type, left, right) * right;
  case OP_MIN:
    return is_less(type, left, right) ? left : right;
  case OP_MAX:
    return is_less(type, left, right) ? right : left;
  case OP_NEG:
    return -left;
  case OP_ABS:
    return is_less(type, left, 0) ? -left : left;
  case OP_AND:
    return left & right;
  case OP_OR:
    return left | right;
  case OP_XOR:
    return left ^ right;
  case OP_NOT:
    return ~left;
  case OP_SHL:
  case OP_SHR:
    return shift(oracle, op, type, left, right);
  default:
    fault(oracle, "'%s' of integers is not supported", op_table[op].text);
  }
}

static Scalar on_integers(Oracle *oracle, Op op, Type type, Bits left, Bits right)
{
  Bits exact = integer_result(oracle, op, type, left, right);
  Scalar result = wrap_integer(type, exact);
  if (type_table[type].is_signed && result.bits != exact)
    fault(oracle, "signed overflow");
  return result;
}

static bool compare(Op op, Type type, Scalar left, Scalar right)
{
  bool is_below = is_float(type) ? left.real < right.real : is_less(type, left.bits, right.bits);
  bool is_equal = is_float(type) ? left.real == right.real : left.bits == right.bits;
  if (op == OP_UNORDERED)
    return isunordered(left.real, right.real);
  return op == OP_EQ ? is_equal : op == OP_NE ? !is_equal : is_below || (op == OP_LE && is_equal);
}

#define ARITHMETIC(T, op, left, right)                                                                                 \
  ((op) == OP_ADD   ? (T)(left) + (T)(right)                                                                           \
   : (op) == OP_SUB ? (T)(left) - (T)(right)                                                                           \
   : (op) == OP_MUL ? (T)(left) * (T)(right)                                                                           \
                    : (T)(left) / (T)(right))

static long double rounded(Type type, long double real)
{
  return type == TY_F32 ? (float)real : type == TY_F64 ? (double)real : real;
}

static long double float_result(Op op, Type type, long double left, long double right)
{
  switch (op) {
  case OP_CONVERT:
    return rounded(type, left);
  case OP_NEG:
    return -left;
  case OP_ABS:
    return fabsl(left);
  case OP_MIN:
    return fminl(left, right);
  case OP_MAX:
    return fmaxl(left, right);
  default:
    if (type == TY_F32)
      return ARITHMETIC(float, op, left, right);
    return type == TY_F64 ? ARITHMETIC(double, op, left, right) : ARITHMETIC(long double, op, left, right);
  }
}

static void lane_of_arithmetic(const Lane *lane)
{
  static int (*const binary[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
      [OP_ADD] = mpfr_add, [OP_SUB] = mpfr_sub, [OP_MUL] = mpfr_mul, [OP_DIV] = mpfr_div};
  Op op = *(const Op *)lane->context;
  if (binary[op])
    binary[op](lane->out[0], lane->in[0], lane->in[1], MPFR_RNDN);
  else
    mpfr_mul_si(lane->out[0], lane->in[0], op == OP_NEG ? -1 : 1, MPFR_RNDN);
}

static Scalar on_floats(Oracle *oracle, Op op, Type type, Scalar left, Scalar right)
{
  static LaneFunction *const functions[OP_COUNT] = {
      [OP_ADD] = lane_of_arithmetic, [OP_SUB] = lane_of_arithmetic, [OP_MUL] = lane_of_arithmetic,
      [OP_DIV] = lane_of_arithmetic, [OP_NEG] = lane_of_arithmetic, [OP_CONVERT] = lane_of_arithmetic,
      [OP_ABS] = lane_of_magnitude,  [OP_MIN] = lane_of_choice,     [OP_MAX] = lane_of_choice};
  if (!functions[op] || type == TY_F16 || type == TY_F128)
    fault(oracle, "'%s' of %s is not supported", op_table[op].text, type_table[type].name);
  Operation operation = {.operand_count = (unsigned)op_table[op].operands,
                         .result_count = 1,
                         .type = type,
                         .in = {left.real, right.real},
                         .out = {float_result(op, type, left.real, right.real)},
                         .wide_in = {left.wide, right.wide}};
  widen(oracle, &operation, functions[op], &op);
  return (Scalar){.real = operation.out[0], .wide = operation.wide_out[0]};
}

static Scalar convert(Oracle *oracle, Type from, Type to, Scalar scalar)
{
  /* An adjoint rounds on its way back through a widening, so both ways count as operations of the narrower type. */
  if (is_float(from) && is_float(to))
    return on_floats(oracle, OP_CONVERT, from < to ? from : to, scalar, scalar);
  if (is_float(to)) {
    long double real = type_table[from].is_signed ? (long double)(Signed)scalar.bits : (long double)scalar.bits;
    return (Scalar){.real = rounded(to, real)};
  }
  if (is_float(from)) {
    /* The result may be undefined, but only after values so large that the report already rules the run out. */
    return wrap_integer(to, fabsl(scalar.real) < 0x1p64L ? (Bits)(Signed)scalar.real : 0);
  }
  Scalar result = wrap_integer(to, scalar.bits);
  result.tags = scalar.tags;
  return result;
}

Scalar evaluate(Oracle *oracle, const Instr *instr)
{
  const Scalar *first = &oracle->registers[operand_of(instr, 0)->id];
  const Scalar *last = &oracle->registers[list_last(instr->operands)->id];
  Type from = operand_of(instr, 0)->type, type = result_of(instr)->type;
  switch (instr->op) {
  case OP_SELECT:
    return first->bits ? oracle->registers[operand_of(instr, 1)->id] : *last;
  case OP_MEMBER:
    return *first;
  case OP_CONVERT:
    return convert(oracle, from, type, *first);
  case OP_BITCAST:
    return reinterpret(oracle, *first, from, type);
  default:
    if (has_property(instr, IS_COMPARISON))
      return whole(compare(instr->op, from, *first, *last));
    if (is_float(type))
      return on_floats(oracle, instr->op, type, *first, *last);
    return on_integers(oracle, instr->op, type, first->bits, last->bits);
  }
}
