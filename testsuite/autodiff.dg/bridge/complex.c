/* Complex values in parameters, results, memory and the library. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */

#include "check.h"

#include <complex.h>

static double complex turn(double complex a, long double complex b)
{
  __real__ a += 1;
  return conj(a * b / (b + 2));
}

__attribute__((differentiable)) double f(const double *x)
{
  double complex z[2] = {x[0] + x[1] * I, CMPLX(x[2], x[3])};
  for (int i = 0; i < 8; i++)
    z[i % 2] = turn(z[0], z[1]) * 0.5;
  return cabs(z[0]) + cimag(cexp(z[1]));
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
