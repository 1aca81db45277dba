/* What a loop adds to one element of a shadow stays in a register, unless the loop may also read or clear it. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-optimized" } */
#include "kernel.h"

KERNEL(sometimes)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    if (y[i] > 0)
      sum += sin(x[2] * y[i]);
  return sum;
}

/* No iteration reads the element, which is far outside the array. */
KERNEL(never)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    if (y[i] > 1)
      sum += sin(x[1L << 40] * y[i]);
  return sum;
}

KERNEL(overwritten)
{
  for (int i = 0; i < n; i++)
    y[i] = sin(x[2] * y[i]);
  return 0;
}

int main(void)
{
  CHECK_KERNEL(sometimes);
  CHECK_KERNEL(never);
  CHECK_KERNEL(overwritten);
}

/* { dg-final { scan-compiler-output {collect.c:10:\d+: optimized: [^\n]*1 sum in registers} } } */
/* { dg-final { scan-compiler-output {collect.c:20:\d+: optimized: [^\n]*1 sum in registers} } } */
/* { dg-final { scan-compiler-output-not {collect.c:28:\d+: optimized: [^\n]*in registers} } } */
