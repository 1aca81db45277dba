/* Bit-fields beside active data, in plain and packed structs. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */

#include "check.h"

struct Plain {
  int sign : 3;
  unsigned count : 7;
  double value;
  long wide : 40;
};

struct __attribute__((packed)) Packed {
  unsigned low : 3;
  long across : 63;
  double value;
};

static struct Plain step(struct Plain plain, struct Packed *packed)
{
  plain.count += 120;
  packed->low += 7;
  packed->across -= plain.sign;
  packed->value = sin(packed->value * plain.value / 9) + packed->low;
  plain.value = plain.value * plain.sign / 4 + packed->value * plain.count / 100;
  plain.wide -= packed->across;
  return plain;
}

__attribute__((differentiable)) double f(const double *x)
{
  struct Plain plain = {-3, 20, x[0], -5};
  struct Packed packed = {2, -3, x[1]};
  for (int i = 0; i < 7; i++)
    plain = step(plain, &packed);
  return plain.value * x[2] + (double)plain.wide * x[3];
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
