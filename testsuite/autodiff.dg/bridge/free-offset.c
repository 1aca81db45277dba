/* GCC mistakes the release of an array that is indexed from 1. It does not say so of generated code. */
/* { dg-do compile } */
/* { dg-additional-options "-O2 -Wall" } */

#include <stdlib.h>

static long *counts;

void allocate(void)
{
  counts = malloc(2 * sizeof *counts);
  counts--;
  counts[1] = counts[2] = 3;
}

/* Only its derivatives are output. */
__attribute__((differentiable)) static double f(double x)
{
  double result = x * (double)counts[2];
  free(counts + 1);
  return result;
}

double slope(double x)
{
  double result;
  f_tangent(x, 1, &result);
  return result;
}
