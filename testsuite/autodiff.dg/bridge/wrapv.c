/* Signed arithmetic wraps in a derivative if it does in the primal. */
/* { dg-do run } */
/* { dg-additional-options "-fwrapv" } */

#include "check.h"

#include <limits.h>

static volatile int start = INT_MAX - 4;

__attribute__((differentiable)) double f(const double *x)
{
  double value = 1;
  int first = start;
  for (int i = first; i > 0; i++)
    value = sin(value) * x[i & 3] + (i + 1 > i ? x[0] : x[1]);
  return value * (first * 2 / 2 == first ? 1 : x[2]);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
