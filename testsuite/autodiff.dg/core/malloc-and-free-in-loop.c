/* Blocks are freed before the reverse sweep needs their values, and nothing leaks. */
/* { dg-do run } */

#include "check.h"

static double *powers(double base, int n)
{
  double *p = malloc(n * sizeof *p);
  if (!p)
    abort();
  p[0] = base;
  for (int i = 1; i < n; i++)
    p[i] = p[i - 1] * base;
  return p;
}

__attribute__((differentiable)) double moments(const double *x)
{
  double *total = calloc(4, sizeof *total);
  if (!total)
    abort();
  for (int i = 0; i < 3; i++) {
    double *p = powers(x[i], i + 2);
    for (int k = 0; k < i + 2; k++)
      total[k] += p[k] * p[0];
    free(p);
  }
  double result = total[0] * total[1] - total[2] * total[3];
  free(total);
  return result;
}

int main(void)
{
  double x[] = {0.6, -1.3, 0.9};
  CHECK_GRADIENT(moments, x);
  return 0;
}
