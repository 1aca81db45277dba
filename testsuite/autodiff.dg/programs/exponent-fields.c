/* Signs, exponents, hashes and roundings are taken from active values as math libraries do. None has a slope. */
/* { dg-do run } */

#include <ieee754.h>
#include <stdint.h>
#include <string.h>
#include "check.h"

static uint64_t bits_of(double value)
{
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double reduced_log(double value, int exponent)
{
  return exponent * M_LN2 + log(ldexp(value, -exponent));
}

__attribute__((differentiable)) double from_high_word(const double *x)
{
  union {
    double value;

    struct {
      uint32_t low, high;
    } words;
  } number = {x[3]};

  return reduced_log(x[3], (int)(number.words.high >> 20 & 0x7ff) - 1023);
}

__attribute__((differentiable)) double from_bit_fields(const double *x)
{
  union ieee754_double number = {x[2]};
  return (number.ieee.negative ? -1 : 1) * ldexp(x[2], 1023 - number.ieee.exponent);
}

__attribute__((differentiable)) double in_one_step(const double *x)
{
  int sign = 1 - 2 * (int)(bits_of(x[2]) >> 63);
  return sign * x[2] * reduced_log(x[3], (int)(bits_of(x[3]) >> 52 & 0x7ff) - 1023);
}

__attribute__((differentiable)) double in_two_steps(const double *x)
{
  uint32_t high = bits_of(x[3]) >> 32;
  uint64_t magnitude = bits_of(x[2]) & 0x7fffffffffffffff;
  double sign = 1. - 2 * ((bits_of(x[2]) ^ bits_of(x[1])) >> 63);
  return reduced_log(x[3], (int)(high >> 20) - 1023) + sign * ldexp(x[2], 1023 - (int)(magnitude >> 52));
}

__attribute__((differentiable)) double from_copied_words(const double *x)
{
  uint64_t words[4];
  memcpy(words, x, sizeof words);
  return (double)(words[2] >> 63) * x[0];
}

static uint32_t checksum;

static uint32_t hash(const void *data, size_t size)
{
  const unsigned char *byte = data;
  uint32_t state = 2166136261U;
  while (size--)
    state = (state ^ *byte++) * 16777619;
  return state;
}

__attribute__((differentiable)) double hashed(const double *x)
{
  double terms[4];
  for (int i = 0; i < 4; i++)
    terms[i] = x[i] * x[0];
  checksum = hash(terms, sizeof terms);
  return terms[1] * terms[2];
}

static int is_within_ulps(double left, double right, int ulps)
{
  return llabs((int64_t)(bits_of(left) - bits_of(right))) < ulps;
}

__attribute__((differentiable)) double converged(const double *x)
{
  double root = x[0], last;
  do {
    last = root;
    root = (root + x[0] / root) / 2;
  } while (!is_within_ulps(last, root, 4));
  return root;
}

/* Adding and subtracting the shift rounds to a whole number. With slope 1 it would cancel the remainder's. */
static double exponential(double value)
{
  double whole = value / M_LN2 + 0x1.8p52;
  whole -= 0x1.8p52;
  double rest = value - whole * M_LN2;
  return ldexp(1 + rest + rest * rest / 2 + rest * rest * rest / 6, (int)whole);
}

__attribute__((differentiable)) double rounded_by_shift(const double *x)
{
  return exponential(x[0]) * exponential(x[2]);
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1}, gradient[4] = {0};
  CHECK_GRADIENT(from_high_word, x);
  CHECK_GRADIENT(from_bit_fields, x);
  CHECK_GRADIENT(in_one_step, x);
  CHECK_GRADIENT(in_two_steps, x);
  CHECK_GRADIENT(from_copied_words, x);
  CHECK_GRADIENT(converged, x);
  CHECK_GRADIENT(rounded_by_shift, x);

  hashed_adjoint(x, gradient, 1);
  uint32_t adjoints_checksum = checksum;
  hashed(x);
  CHECK(checksum == adjoints_checksum);
  CHECK_GRADIENT(hashed, x);
  return 0;
}
