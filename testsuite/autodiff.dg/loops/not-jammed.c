/* Nests whose outer iterations depend on each other. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-missed" } */
#include "kernel.h"

KERNEL(chained)
{
  double last = 0.5;
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += x[j] * (last + y[i]);
    last = sum / 16;
  }
  return last;
}

KERNEL(scratch)
{
  double total = 0;
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < n; j++)
      y[j] = x[i] * x[j] / 2;
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += y[j] * y[j];
    total += sum;
  }
  return total;
}

KERNEL(gauss_seidel)
{
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += x[i * n + j] * y[j];
    y[i] = sum / 8;
  }
  return 0;
}

KERNEL(triangle)
{
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < i; j++)
      sum += x[i * n + j] * y[j];
    y[i] -= sum / 8;
  }
  return 0;
}

KERNEL(early_exit)
{
  for (int i = 0; i < n; i++) {
    double sum = 0;
    for (int j = 0; j < n; j++)
      sum += x[i * n + j] * x[j];
    if (sum < -0.7)
      return sum;
    y[i] = sum / 8;
  }
  return 0;
}

int main(void)
{
  CHECK_KERNEL(chained);
  CHECK_KERNEL(scratch);
  CHECK_KERNEL(gauss_seidel);
  CHECK_KERNEL(triangle);
  CHECK_KERNEL(early_exit);
}

/* { dg-prune-output "missed: " } */
/* { dg-final { scan-compiler-output {jammed.c:10:\d+: missed: [^\n]*a result of the one before} } } */
/* { dg-final { scan-compiler-output {jammed.c:22:\d+: missed: [^\n]*memory that another writes} } } */
