/* The reverse of a stencil updates each element once, and touches none that the stencil did not read. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-optimized" } */
#include "kernel.h"

KERNEL(five_points)
{
  for (int i = 2; i < n; i++)
    y[i] = (x[i - 2] - x[i - 1] * x[i] + 0.5 * x[i + 1] - x[i + 2]) / 4;
  return 0;
}

KERNEL(central)
{
  double sum = 0;
  for (int i = 1; i < n; i++)
    sum += (x[i + 1] - x[i - 1]) * y[i];
  return sum;
}

KERNEL(grid)
{
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      y[i * n + j] = 0.25 * (x[i * n + j - 1] * x[i * n + j + 1] + x[(i - 1) * n + j] - x[(i + 1) * n + j]);
  return 0;
}

KERNEL(wide_gap)
{
  for (int i = 0; i < n; i++)
    y[i] = x[i] * x[i + 7];
  return 0;
}

int main(void)
{
  CHECK_KERNEL(five_points);
  CHECK_KERNEL(central);
  CHECK_KERNEL(grid);
  CHECK_KERNEL(wide_gap);
}

/* { dg-final { scan-compiler-output {gather.c:9:\d+: optimized: additions to 5 neighbours gathered} } } */
/* { dg-final { scan-compiler-output {gather.c:17:\d+: optimized: additions to 2 neighbours gathered} } } */
/* { dg-final { scan-compiler-output {gather.c:25:\d+: optimized: additions to 2 neighbours gathered} } } */
/* { dg-final { scan-compiler-output-not {gather.c:32:\d+: optimized: additions} } } */
