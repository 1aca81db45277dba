/* A declaration inside a function can add the attribute. */
/* { dg-do run } */

#include "check.h"

static double square(double x)
{
  return x * x;
}

int main(void)
{
  __attribute__((differentiable)) double square(double x);
  double dx = 0;
  square_adjoint(3, &dx, 1);
  CHECK_CLOSE(dx, 6);
  return 0;
}

static double square_tangent(double x, double dx, double *dresult);
