/* The unit defines its own function with a name from the math library. Its body is what runs. */
/* { dg-do run } */
/* { dg-additional-options "-fno-builtin-cbrt" } */

#include "check.h"

double gamma(double v)
{
  return exp(lgamma(v));
}

double cbrt(double v)
{
  return v * v;
}

__attribute__((differentiable)) double f(const double *x)
{
  return gamma(x[3] + 1) * cbrt(x[1]);
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(f, x);
  return 0;
}
