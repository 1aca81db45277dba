/* Functions that return a second result through a pointer. */
/* { dg-do run } */

#define _GNU_SOURCE
#include "check.h"

__attribute__((differentiable)) double split(const double *x)
{
  int exponent, quotient;
  double sine = x[3], cosine = x[3], whole = x[3];
  sincos(x[0], &sine, &cosine);
  double fraction = modf(x[1], &whole);
  double mantissa = frexp(x[2], &exponent);
  double rest = remquo(x[3], x[0], &quotient);
  return sine * cosine * cosine + fraction * whole + ldexp(mantissa * mantissa, exponent - 1) + rest * quotient;
}

int main(void)
{
  double x[] = {0.7, 3.4, 11.5, 2.3}, y[] = {-1.1, -2.6, -0.09, 3.6};
  CHECK_GRADIENT(split, x);
  CHECK_GRADIENT(split, y);
  return 0;
}
