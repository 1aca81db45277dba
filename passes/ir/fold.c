/* Pure operations on constants, computed exactly and rounded once.

   Whatever the program could observe beyond the result is left to run: undefined behaviour, a NaN's payload, and the
   floating-point exceptions other than "inexact". */
#include "ir/number.h"

static mpz_srcptr integer_of(const Value *value)
{
  return value->constant->integer;
}

static mpfr_srcptr real_of(const Value *value)
{
  return value->constant->real;
}

static bool is_nan(const Value *value)
{
  return is_float(value->type) && mpfr_nan_p(real_of(value));
}

/* Integers. */

static bool fits(Type type, mpz_srcptr integer)
{
  size_t width = type_table[type].precision - type_table[type].is_signed, length = mpz_sizeinbase(integer, 2);
  if (mpz_sgn(integer) >= 0)
    return length <= width;
  return type_table[type].is_signed && (length <= width || (length == width + 1 && mpz_scan1(integer, 0) == width));
}

/* Returns false if the result is undefined for a reason other than its size. */
static bool compute_integer(mpz_ptr result, Op op, Type type, mpz_srcptr left, mpz_srcptr right)
{
  static void (*const total_functions[OP_COUNT])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
      [OP_ADD] = mpz_add, [OP_SUB] = mpz_sub, [OP_MUL] = mpz_mul,   [OP_AND] = mpz_and,
      [OP_OR] = mpz_ior,  [OP_XOR] = mpz_xor, [OP_OFFSET] = mpz_add};
  static void (*const unary_functions[OP_COUNT])(mpz_ptr, mpz_srcptr) = {
      [OP_NEG] = mpz_neg, [OP_ABS] = mpz_abs, [OP_NOT] = mpz_com};
  if (total_functions[op]) {
    total_functions[op](result, left, right);
  } else if (unary_functions[op]) {
    unary_functions[op](result, left);
  } else if (op == OP_MIN || op == OP_MAX) {
    mpz_set(result, (mpz_cmp(left, right) < 0) == (op == OP_MIN) ? left : right);
  } else if (op == OP_SHL || op == OP_SHR) {
    if (mpz_sgn(right) < 0 || mpz_cmp_ui(right, type_table[type].precision) >= 0)
      return false;
    (op == OP_SHL ? mpz_mul_2exp : mpz_fdiv_q_2exp)(result, left, mpz_get_ui(right));
  } else if ((op == OP_DIV || op == OP_REM) && mpz_sgn(right) != 0) {
    mpz_tdiv_q(result, left, right);
    if (!fits(type, result))
      return false;
    if (op == OP_REM)
      mpz_tdiv_r(result, left, right);
  } else {
    return false;
  }
  return true;
}

static Value *fold_integer(Module *module, Op op, const Value *left, const Value *right)
{
  Type type = left->type;
  bool wraps = !type_table[type].is_signed || op == OP_SHL; /* GCC defines a signed shift */
  mpz_t result;
  mpz_init(result);
  bool is_defined = compute_integer(result, op, type, integer_of(left), integer_of(right));
  Value *value = is_defined && (wraps || fits(type, result)) ? const_from_integer(module, type, result) : NULL;
  mpz_clear(result);
  return value;
}

/* Floats. */

/* Consumes `result`. */
static Value *finish_real(Module *module, Type type, mpfr_ptr result, int direction)
{
  bool is_quiet = !mpfr_nan_p(result) && round_to_range(type, result, direction);
  Value *value = is_quiet ? const_from_real(module, type, result) : NULL;
  mpfr_clear(result);
  return value;
}

static Value *fold_real(Module *module, Op op, Value *left, Value *right)
{
  static int (*const functions[OP_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t) = {
      [OP_ADD] = mpfr_add, [OP_SUB] = mpfr_sub, [OP_MUL] = mpfr_mul,  [OP_DIV] = mpfr_div,
      [OP_MIN] = mpfr_min, [OP_MAX] = mpfr_max, [OP_SCALE] = mpfr_mul};
  mpfr_srcptr a = real_of(left), b = real_of(right);
  if (op == OP_SCALE && mpfr_zero_p(a))
    return const_int(module, left->type, 0);
  if (is_nan(left) || is_nan(right) || (op == OP_DIV && mpfr_zero_p(b)))
    return NULL;
  /* Targets differ in which of two zeros they pick. */
  if ((op == OP_MIN || op == OP_MAX) && left != right && mpfr_equal_p(a, b))
    return NULL;
  if (!functions[op] && op != OP_NEG && op != OP_ABS)
    return NULL;
  mpfr_t result;
  mpfr_init2(result, type_table[left->type].precision);
  int direction = op == OP_NEG   ? mpfr_neg(result, a, MPFR_RNDN)
                  : op == OP_ABS ? mpfr_abs(result, a, MPFR_RNDN)
                                 : functions[op](result, a, b, MPFR_RNDN);
  return finish_real(module, left->type, result, direction);
}

/* Both. */

static Value *fold_comparison(Module *module, Op op, const Value *left, const Value *right)
{
  if (is_nan(left) || is_nan(right))
    return op == OP_LT || op == OP_LE ? NULL : const_bool(module, op != OP_EQ);
  int order =
      is_float(left->type) ? mpfr_cmp(real_of(left), real_of(right)) : mpz_cmp(integer_of(left), integer_of(right));
  bool truths[OP_COUNT] = {[OP_EQ] = order == 0, [OP_NE] = order != 0, [OP_LT] = order < 0, [OP_LE] = order <= 0};
  return const_bool(module, truths[op]);
}

static Value *truncate_real(Module *module, Type type, mpfr_srcptr real)
{
  if (!mpfr_number_p(real))
    return NULL;
  mpz_t integer;
  mpz_init(integer);
  mpfr_get_z(integer, real, MPFR_RNDZ);
  Value *value = fits(type, integer) ? const_from_integer(module, type, integer) : NULL;
  mpz_clear(integer);
  return value;
}

static Value *fold_convert(Module *module, Type type, const Value *from)
{
  if (!is_float(type))
    return is_float(from->type) ? truncate_real(module, type, real_of(from))
                                : const_from_bits(module, type, from->constant->bits);
  mpfr_t result;
  mpfr_init2(result, type_table[type].precision);
  int direction = is_float(from->type) ? mpfr_set(result, real_of(from), MPFR_RNDN)
                                       : mpfr_set_z(result, integer_of(from), MPFR_RNDN);
  return finish_real(module, type, result, direction);
}

static Value *fold_bitcast(Module *module, Type type, const Value *from)
{
  /* An f80 has padding, and encodings that are no number. */
  if (type == TY_F80 || from->type == TY_F80 || is_nan(from))
    return NULL;
  Bits bits = from->constant->bits & ~(Bits)0 >> (128 - 8 * type_size(type));
  return is_float(type) && bits_are_nan(type, bits) ? NULL : const_from_bits(module, type, bits);
}

Value *const_fold(Module *module, const Instr *instr)
{
  if (!has_property(instr, IS_PURE) || instr->op == OP_MATH)
    return NULL;
  for_each (operand, instr->operands)
    if (!operand->constant)
      return NULL;
  Value *first = operand_of(instr, 0), *last = list_last(instr->operands);
  if (has_property(instr, IS_COMPARISON))
    return fold_comparison(module, instr->op, first, last);
  switch (instr->op) {
  case OP_SELECT: {
    Value *chosen = first->constant->bits ? operand_of(instr, 1) : last;
    return is_nan(chosen) ? NULL : chosen;
  }
  case OP_CONVERT:
    return fold_convert(module, result_of(instr)->type, first);
  case OP_BITCAST:
    return fold_bitcast(module, result_of(instr)->type, first);
  case OP_MEMBER:
    return first;
  default:
    return is_float(first->type) ? fold_real(module, instr->op, first, last)
                                 : fold_integer(module, instr->op, first, last);
  }
}
