/* An inner adjoint frees its blocks when it ends, which is before the outer reverse sweep starts. */
/* { dg-do run } */
/* { dg-additional-runs "sanitize" } */

#include "check.h"

__attribute__((differentiable)) double f(double a, int n)
{
  double *p = malloc(n * sizeof *p), sum = 0;
  for (int i = 0; i < n; i++)
    p[i] = a * (i + 1);
  for (int i = 0; i < n; i++)
    sum += p[i] * p[i] * p[i];
  free(p);
  return sum;
}

__attribute__((differentiable)) double slope(double a, int n)
{
  double da = 0;
  f_adjoint(a, &da, n, 1);
  return da;
}

int main(void)
{
  double curvature = 0;
  slope_adjoint(1, &curvature, 4, 1);
  CHECK_CLOSE(curvature, 600);
  return 0;
}
