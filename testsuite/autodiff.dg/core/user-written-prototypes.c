/* Prototypes written ahead of the function are accepted, and the derivatives have addresses. */
/* { dg-do run } */

#include "check.h"

double damped_tangent(const double *x, const double *dx, double *dresult);
double damped_adjoint(const double *x, double *dx, double seed);

static double (*const gradient)(const double *, double *, double) = damped_adjoint;

__attribute__((differentiable)) double damped(const double *x)
{
  return exp(-x[0]) * x[1];
}

int main(void)
{
  double x[] = {0.5, 3}, dx[] = {0, 0};
  CHECK_GRADIENT(damped, x);
  gradient(x, dx, 1);
  CHECK_CLOSE(dx[0], -3 * exp(-0.5));
  CHECK_CLOSE(dx[1], exp(-0.5));
  return 0;
}
