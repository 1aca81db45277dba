/* The pool of constants, and their text.

   Constants are interned by their bits, so finding an integer that exists already takes no call into GMP. */
#include "ir/number.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct ConstantPool {
  Value **entries;
  unsigned count, capacity;
};

/* Bits. */

static Bits low_bits(unsigned count)
{
  return count >= 128 ? ~(Bits)0 : ((Bits)1 << count) - 1;
}

static Bits wrap(Type type, Bits bits)
{
  Bits mask = low_bits(type_table[type].precision);
  bool is_negative = type_table[type].is_signed && (bits >> (type_table[type].precision - 1) & 1);
  return is_negative ? bits | ~mask : bits & mask;
}

/* The low 128 bits of the two's complement. */
static Bits bits_of_integer(mpz_srcptr integer)
{
  Bits bits = 0;
  for (unsigned limb = 0; limb < 128 / GMP_NUMB_BITS; limb++)
    bits |= (Bits)mpz_getlimbn(integer, limb) << limb * GMP_NUMB_BITS;
  return mpz_sgn(integer) < 0 ? -bits : bits;
}

static void init_integer(mpz_ptr integer, Bits magnitude, bool is_negative)
{
  uint64_t words[] = {(uint64_t)magnitude, (uint64_t)(magnitude >> 64)};
  mpz_init(integer);
  mpz_import(integer, countof(words), -1, sizeof *words, 0, 0, words);
  if (is_negative)
    mpz_neg(integer, integer);
}

static unsigned fraction_width(Type type)
{
  return type_table[type].precision - 1;
}

static Bits sign_bit(Type type)
{
  return (Bits)(2 * type_table[type].max_exponent) << fraction_width(type);
}

static Bits infinity_bits(Type type)
{
  return sign_bit(type) - ((Bits)1 << fraction_width(type));
}

/* The power of two that the smallest subnormal is. */
static long lowest_power(Type type)
{
  return 2 - type_table[type].max_exponent - (long)fraction_width(type);
}

bool bits_are_nan(Type type, Bits bits)
{
  return (bits & (sign_bit(type) - 1)) > infinity_bits(type);
}

static Bits bits_of_magnitude(Type type, mpfr_srcptr real)
{
  if (mpfr_nan_p(real))
    return infinity_bits(type) | (Bits)1 << (fraction_width(type) - 1);
  if (!mpfr_regular_p(real))
    return mpfr_inf_p(real) ? infinity_bits(type) : 0;
  mpz_t integer;
  mpz_init(integer);
  long steps = mpfr_get_z_2exp(integer, real) - lowest_power(type);
  mpz_abs(integer, integer);
  Bits significand = bits_of_integer(integer);
  mpz_clear(integer);
  /* The leading bit of a normal number adds the one that its exponent field lacks. */
  return steps < 0 ? significand >> -steps : significand + ((Bits)steps << fraction_width(type));
}

static void init_real(mpfr_ptr real, Type type, Bits bits)
{
  Bits magnitude = bits & (sign_bit(type) - 1);
  mpfr_init2(real, type_table[type].precision);
  if (bits_are_nan(type, bits))
    return;
  if (magnitude == infinity_bits(type)) {
    mpfr_set_inf(real, 1);
  } else {
    long field = (long)(magnitude >> fraction_width(type)), steps = field ? field - 1 : 0;
    mpz_t significand;
    init_integer(significand, magnitude - ((Bits)steps << fraction_width(type)), false);
    mpfr_set_z_2exp(real, significand, lowest_power(type) + steps, MPFR_RNDN);
    mpz_clear(significand);
  }
  mpfr_setsign(real, real, bits != magnitude, MPFR_RNDN);
}

bool round_to_range(Type type, mpfr_ptr real, int direction)
{
  bool is_tiny = mpfr_zero_p(real) || (mpfr_regular_p(real) && mpfr_get_exp(real) < 3 - type_table[type].max_exponent);
  /* The range is a global of MPFR's, and GCC folds with the same library. */
  mpfr_exp_t old_lowest = mpfr_get_emin(), old_highest = mpfr_get_emax();
  mpfr_set_emin(lowest_power(type) + 1);
  mpfr_set_emax(type_table[type].max_exponent);
  direction = mpfr_subnormalize(real, mpfr_check_range(real, direction, MPFR_RNDN), MPFR_RNDN);
  mpfr_set_emin(old_lowest);
  mpfr_set_emax(old_highest);
  return direction == 0 || !(is_tiny || mpfr_inf_p(real));
}

/* The pool. */

/* The entry that holds this constant, or the empty one where it belongs. */
static Value **find_entry(const ConstantPool *pool, Type type, Bits bits)
{
  const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
  uint64_t hash = (((uint64_t)(bits >> 64) + type) * odd ^ (uint64_t)bits) * odd;
  hash = (hash ^ hash >> 32) * odd;
  for (unsigned at = (unsigned)(hash >> 32);; at++) {
    Value **entry = &pool->entries[at & (pool->capacity - 1)];
    if (!*entry || ((*entry)->type == type && (*entry)->constant->bits == bits))
      return entry;
  }
}

static ConstantPool *pool_with_room(Module *module)
{
  if (!module->constants)
    module->constants = arena_new(&module->arena, ConstantPool);
  ConstantPool *pool = module->constants, old = *pool;
  if (2 * old.count < old.capacity)
    return pool;
  pool->capacity = old.capacity ? 4 * old.capacity : 256;
  pool->entries = arena_array(&module->arena, Value *, pool->capacity);
  for (unsigned i = 0; i < old.capacity; i++)
    if (old.entries[i])
      *find_entry(pool, old.entries[i]->type, old.entries[i]->constant->bits) = old.entries[i];
  return pool;
}

static Value *new_constant(Module *module, Type type, Bits bits)
{
  Constant *constant = arena_new(&module->arena, Constant);
  constant->bits = bits;
  bool is_negative = type_table[type].is_signed && bits >> 127;
  if (is_float(type))
    init_real(constant->real, type, bits);
  else
    init_integer(constant->integer, is_negative ? -bits : bits, is_negative);
  Value *value = new_value(module, type);
  value->constant = constant;
  return value;
}

Value *const_from_bits(Module *module, Type type, Bits bits)
{
  if (!is_float(type))
    bits = wrap(type, bits);
  ConstantPool *pool = pool_with_room(module);
  Value **entry = find_entry(pool, type, bits);
  if (!*entry) {
    *entry = new_constant(module, type, bits);
    pool->count++;
  }
  return *entry;
}

Value *const_from_integer(Module *module, Type type, mpz_srcptr integer)
{
  return const_from_bits(module, type, bits_of_integer(integer));
}

static Bits bits_of_real(Type type, mpfr_srcptr real, bool is_negative)
{
  return bits_of_magnitude(type, real) | (is_negative ? sign_bit(type) : 0);
}

Value *const_from_real(Module *module, Type type, mpfr_srcptr real)
{
  return const_from_bits(module, type, bits_of_real(type, real, mpfr_signbit(real)));
}

Value *const_int(Module *module, Type type, int64_t number)
{
  if (!is_float(type) || number == 0)
    return const_from_bits(module, type, (Bits)number);
  mpfr_t real;
  mpfr_init2(real, type_table[type].precision);
  round_to_range(type, real, mpfr_set_si(real, number, MPFR_RNDN));
  Value *value = const_from_real(module, type, real);
  mpfr_clear(real);
  return value;
}

Value *const_bool(Module *module, bool truth)
{
  return const_from_bits(module, TY_BOOL, truth);
}

bool const_get_int(const Value *value, int64_t *number)
{
  if (!value->constant || is_float(value->type))
    return false;
  Bits bits = value->constant->bits;
  if (value->type == TY_I128 ? bits != (Bits)(int64_t)bits : value->type == TY_U128 && bits > INT64_MAX)
    return false;
  *number = (int64_t)bits;
  return true;
}

bool const_get_whole(const Value *value, int64_t *number)
{
  if (!value->constant || !is_float(value->type) || !mpfr_integer_p(value->constant->real) ||
      !mpfr_fits_slong_p(value->constant->real, MPFR_RNDN))
    return false;
  *number = mpfr_get_si(value->constant->real, MPFR_RNDN);
  return true;
}

bool const_equals(const Value *value, int64_t number)
{
  if (!value->constant)
    return false;
  if (is_float(value->type))
    return !mpfr_nan_p(value->constant->real) && mpfr_cmp_si(value->constant->real, number) == 0;
  return value->constant->bits == (Bits)number && (number >= 0 || type_table[value->type].is_signed);
}

void const_release(Module *module)
{
  const ConstantPool *pool = module->constants;
  for (unsigned i = 0; pool && i < pool->capacity; i++) {
    const Value *value = pool->entries[i];
    if (value && is_float(value->type))
      mpfr_clear(((Constant *)value->constant)->real);
    else if (value)
      mpz_clear(((Constant *)value->constant)->integer);
  }
  module->constants = NULL;
}

/* Text. */

static const char *skip_sign(const char *text)
{
  return text + (*text == '-' || *text == '+');
}

static int base_of(const char *digits)
{
  return digits[0] == '0' && tolower((unsigned char)digits[1]) == 'x' ? 16 : 10;
}

static bool read_integer(const char *text, Bits *bits)
{
  const char *digits = skip_sign(text);
  int base = base_of(digits);
  digits += base == 16 ? 2 : 0;
  if (!*digits || digits[strspn(digits, base == 16 ? "0123456789abcdefABCDEF" : "0123456789")])
    return false;
  mpz_t integer;
  mpz_init_set_str(integer, digits, base);
  *bits = *text == '-' ? -bits_of_integer(integer) : bits_of_integer(integer);
  mpz_clear(integer);
  return true;
}

static bool read_real(Type type, const char *text, Bits *bits)
{
  /* MPFR takes these, and C does not. */
  if (strpbrk(text, " \t\n@(,"))
    return false;
  mpfr_t real;
  char *end;
  mpfr_init2(real, type_table[type].precision);
  round_to_range(type, real, mpfr_strtofr(real, text, &end, base_of(skip_sign(text)), MPFR_RNDN));
  *bits = bits_of_real(type, real, *text == '-');
  mpfr_clear(real);
  return end != text && !*end;
}

Value *const_parse(Module *module, Type type, const char *text)
{
  Bits bits;
  bool is_number = is_float(type) ? read_real(type, text, &bits) : read_integer(text, &bits);
  return is_number ? const_from_bits(module, type, bits) : NULL;
}

static char *integer_text(Arena *arena, mpz_srcptr integer, int base)
{
  return mpz_get_str(arena_alloc(arena, mpz_sizeinbase(integer, base) + 2), base, integer);
}

/* As in "1.8p+1", whether or not the number is normal. */
static const char *hexadecimal_magnitude(Arena *arena, mpfr_srcptr real)
{
  mpz_t significand;
  mpz_init(significand);
  mpfr_get_z_2exp(significand, real);
  mpz_abs(significand, significand);
  mpz_mul_2exp(significand, significand, (1 - mpz_sizeinbase(significand, 2)) % 4);
  const char *fraction = integer_text(arena, significand, 16) + 1;
  mpz_clear(significand);
  int length = (int)strlen(fraction);
  while (length && fraction[length - 1] == '0')
    length--;
  return arena_printf(arena, "1%s%.*sp%+ld", length ? "." : "", length, fraction, (long)mpfr_get_exp(real) - 1);
}

const char *const_text(Arena *arena, const Value *constant)
{
  assert(constant->constant);
  if (!is_float(constant->type))
    return integer_text(arena, constant->constant->integer, 10);
  mpfr_srcptr real = constant->constant->real;
  const char *sign = constant->constant->bits & sign_bit(constant->type) ? "-" : "";
  if (!mpfr_number_p(real))
    return arena_printf(arena, "%s%s", sign, mpfr_nan_p(real) ? "nan" : "inf");
  return arena_printf(arena, "%s0x%s", sign, mpfr_zero_p(real) ? "0p+0" : hexadecimal_magnitude(arena, real));
}

const char *const_decimal(Arena *arena, const Value *constant)
{
  enum { MOST_DIGITS = 36 }; /* enough for an f128 */
  if (!is_float(constant->type) || !mpfr_number_p(constant->constant->real))
    return const_text(arena, constant);
  /* Starting from six digits keeps 100 from being written as 1e+02; zeros after the point are dropped. */
  for (int digits = 6; digits <= MOST_DIGITS; digits++) {
    char text[2 * MOST_DIGITS];
    Bits bits;
    mpfr_snprintf(text, sizeof text, "%.*Rg", digits, constant->constant->real);
    if (read_real(constant->type, text, &bits) && bits == constant->constant->bits)
      return arena_printf(arena, "%s", text);
  }
  return const_text(arena, constant);
}
