/* Loops that run on vectors: each sum of the function's keeps its order, and arrays may overlap in any way. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-runs "lto sanitize" } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-optimized" } */
#include "kernel.h"

KERNEL(elementwise)
{
  for (int i = 0; i < n; i++)
    y[i] = fabs(x[i]) / (2 + y[i]);
  return 0;
}

KERNEL(five_sums)
{
  double a = 0, b = 1, c = x[0], d = 0, e = 0;
  for (int i = 0; i < n; i++) {
    a += x[i] * y[i];
    b += x[i] * x[i];
    c -= y[i] * y[i];
    d += x[i + 1];
    e += y[i] * x[i + 2];
  }
  return a * b + c * d + e;
}

KERNEL(sum_in_memory)
{
  for (int i = 0; i < n; i++)
    y[5] += x[i] * x[i] / 16;
  return 0;
}

KERNEL(fixed_element)
{
  for (int i = 0; i < n; i++)
    y[i] += x[3] * x[i];
  return 0;
}

KERNEL(swap_halves)
{
  for (int i = 0; i < n; i++) {
    double held = y[i];
    y[i] = y[i + 12] * x[i];
    y[i + 12] = held;
  }
  return 0;
}

KERNEL(downward)
{
  for (int i = n - 1; i >= 0; i--)
    y[i] *= x[i];
  return 0;
}

int main(void)
{
  CHECK_KERNEL(elementwise);
  CHECK_KERNEL(five_sums);
  CHECK_KERNEL(sum_in_memory);
  CHECK_KERNEL(fixed_element);
  CHECK_KERNEL(swap_halves);
  CHECK_KERNEL(downward);
}

/* { dg-final { scan-compiler-output {vectorize.c:10:\d+: optimized: loop in a derivative vectorized} } } */
/* { dg-final { scan-compiler-output {vectorize.c:18:\d+: optimized: loop in a derivative vectorized} } } */
/* { dg-final { scan-compiler-output {vectorize.c:30:\d+: optimized: loop in a derivative vectorized} } } */
/* { dg-final { scan-compiler-output {vectorize.c:37:\d+: optimized: loop in a derivative vectorized} } } */
/* { dg-final { scan-compiler-output {vectorize.c:44:\d+: optimized: loop in a derivative vectorized} } } */
