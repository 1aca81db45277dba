/* A callee's static buffer is overwritten by its second call and reused by later ones. */
/* { dg-do run } */

#include "check.h"

static const double *normalized(const double *v)
{
  static double unit[2];
  double length = sqrt(v[0] * v[0] + v[1] * v[1]);
  unit[0] = v[0] / length;
  unit[1] = v[1] / length;
  return unit;
}

__attribute__((differentiable)) double alignment(const double *x)
{
  const double *u = normalized(x);
  double first = u[0] * u[1];
  u = normalized(x + 2);
  return first * u[0] + u[1] * u[1];
}

int main(void)
{
  double x[] = {1, 2, -0.5, 0.8};
  CHECK_GRADIENT(alignment, x);
  CHECK_GRADIENT(alignment, x);
  return 0;
}
