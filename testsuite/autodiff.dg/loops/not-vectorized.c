/* Loops that must not run on vectors, and what -fopt-info-missed says of them. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-missed" } */
#include "kernel.h"

KERNEL(prefix)
{
  for (int i = 0; i < n; i++)
    y[i + 1] += y[i] * x[i];
  return 0;
}

KERNEL(horner)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum = sum * y[0] + x[i];
  return sum;
}

KERNEL(two_terms)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum = sum + x[i] * x[i] + y[i] * x[i];
  return sum;
}

KERNEL(running_total)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    y[i] = sum += x[i] * x[i] / 16;
  return sum;
}

KERNEL(early_exit)
{
  for (int i = 0; i < n; i++) {
    if (x[i] > 0.49)
      break;
    y[i] *= x[i];
  }
  return 0;
}

int main(void)
{
  CHECK_KERNEL(prefix);
  CHECK_KERNEL(horner);
  CHECK_KERNEL(two_terms);
  CHECK_KERNEL(running_total);
  CHECK_KERNEL(early_exit);
}

/* { dg-prune-output "missed: " } */
/* { dg-final { scan-compiler-output {vectorized.c:9:\d+: missed: [^\n]*an element that its neighbour writes} } } */
/* { dg-final { scan-compiler-output {vectorized.c:17:\d+: missed: [^\n]*a value from the one before} } } */
