/* Integer logic that only selects a float or changes its sign. */
/* { dg-do run } */

#include "check.h"

#include <stdint.h>

typedef union {
  double value;
  uint64_t bits;
  int64_t number;
} Word;

static const uint64_t sign = UINT64_C(1) << 63;

static double negated_if(int condition, double x)
{
  Word word = {x};
  word.bits ^= (uint64_t)condition << 63;
  return word.value;
}

static double chosen(uint64_t mask, double a, double b)
{
  Word word = {a};
  word.bits = (word.bits & mask) | ((Word){b}.bits & ~mask);
  return word.value;
}

__attribute__((differentiable)) double signs(const double *x)
{
  Word flipped = {x[0]}, copied = {x[1]};
  flipped.bits ^= sign;
  copied.bits = (copied.bits & ~sign) | ((Word){x[2]}.bits & sign);
  return flipped.value * copied.value + negated_if(x[0] > 0, x[2]) * negated_if(x[1] > 9, x[1]);
}

__attribute__((differentiable)) double selections(const double *x)
{
  return chosen(-(uint64_t)(x[0] > 0), x[1], x[2]) * chosen(-(uint64_t)(x[0] < 0), x[1], x[2]) +
         chosen((uint64_t)(x[0] > 0) - 1, x[1], x[0]) * chosen((uint64_t)(x[0] < 0) - 1, x[1], x[0]) +
         chosen((uint64_t) - (x[1] > 0), x[2], x[0]);
}

__attribute__((differentiable)) double reused(const double *x)
{
  Word word = {x[0] * x[1]};
  double product = word.value;
  word.number = (int64_t)(x[0] * 3);
  product *= (double)(word.bits + 1);
  word.value = product * x[2];
  return word.value;
}

int main(void)
{
  double x[] = {1.5, 0.7, -0.4};
  CHECK_CLOSE(signs(x), 1.5 * 0.7 + 0.4 * 0.7);
  CHECK_GRADIENT(signs, x);
  CHECK_GRADIENT(selections, x);
  CHECK_GRADIENT(reused, x);
  return 0;
}
