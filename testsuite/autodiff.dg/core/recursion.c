/* A function calls itself twice, and each level keeps its own values. */
/* { dg-do run } */
/* { dg-additional-runs "collect" } */

#include "check.h"

static double fold(const double *v, int n, double weight)
{
  if (n == 1)
    return weight * v[0];
  double left = fold(v, n / 2, weight * v[0]);
  double right = fold(v + n / 2, n - n / 2, cos(left));
  return left * right + weight;
}

__attribute__((differentiable)) double folded(const double *x)
{
  return fold(x, 5, 1);
}

int main(void)
{
  double x[] = {0.9, -0.6, 1.1, 0.4, 0.7};
  CHECK_GRADIENT(folded, x);
  return 0;
}
