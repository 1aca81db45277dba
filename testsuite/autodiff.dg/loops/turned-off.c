/* `no-optimize` turns off the transformations that it names, and -fopt-info tells of the others. */
/* { dg-do run } */
/* { dg-additional-options "-fopt-info-optimized -fplugin-arg-libautodiff-no-optimize=snapshot" } */
#include "check.h"

__attribute__((differentiable)) double squares(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 40; i++)
    sum += x[i] * x[i];
  return sum;
}

int main(void)
{
  double x[40];
  for (int i = 0; i < 40; i++)
    x[i] = sin(i);
  CHECK_GRADIENT(squares, x);
}

/* { dg-final { scan-compiler-output {turned-off.c:9:\d+: optimized: sum of derivatives split} } } */
