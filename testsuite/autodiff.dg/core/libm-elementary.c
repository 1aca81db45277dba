/* Each elementary function of one argument, on an input of its own. */
/* { dg-do run } */

#define _GNU_SOURCE
#include "check.h"

__attribute__((differentiable)) double trigonometric(const double *x)
{
  return sin(x[0]) + cos(x[1]) + tan(x[2]) + asin(x[3]) + acos(x[4]) + atan(x[5]);
}

__attribute__((differentiable)) double hyperbolic(const double *x)
{
  return sinh(x[0]) + cosh(x[1]) + tanh(x[2]) + asinh(x[3]) + acosh(2 + x[4]) + atanh(x[5]);
}

__attribute__((differentiable)) double exponential(const double *x)
{
  return exp(x[0]) + exp2(x[1]) + exp10(x[2]) + expm1(x[3]) + cbrt(x[4]) + sqrt(1 + x[5]);
}

__attribute__((differentiable)) double logarithmic(const double *x)
{
  return log(1 + x[0]) + log2(1 + x[1]) + log10(1 + x[2]) + log1p(x[3]) + pow(1 + x[4], x[5]);
}

int main(void)
{
  double x[] = {0.3, 0.4, 0.5, 0.6, 0.7, 0.2};
  for (int side = 0; side < 2; side++) {
    CHECK_GRADIENT(trigonometric, x);
    CHECK_GRADIENT(hyperbolic, x);
    CHECK_GRADIENT(exponential, x);
    CHECK_GRADIENT(logarithmic, x);
    for (int i = 0; i < 6; i++)
      x[i] = -x[i];
  }
  return 0;
}
