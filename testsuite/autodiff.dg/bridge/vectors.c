/* Generic vectors: arithmetic, shuffles, subscripts, conversions and calls. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */

#include "check.h"

typedef double Pair __attribute__((vector_size(16)));
typedef long Mask __attribute__((vector_size(16)));
typedef int Integers __attribute__((vector_size(8)));

static Pair mix(Pair a, Pair b, Mask order)
{
  return __builtin_shuffle(a, b, order) * __builtin_shuffle(a, (Mask){1, 0}) - b / 3;
}

__attribute__((differentiable)) double f(const double *x)
{
  Pair a = {x[0], x[1]}, b = {x[2], x[3]};
  Mask less = a < b;
  for (int i = 0; i < 9; i++) {
    a = mix(a, b, (Mask){i, 3 - i}) * 0.5 + __builtin_convertvector((Integers){1, i % 2}, Pair);
    a[i % 2] *= x[1];
  }
  return a[0] * (double)less[1] + a[1];
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
