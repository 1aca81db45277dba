/* The error and gamma functions, at small, large and negative arguments. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double special(const double *x)
{
  return erf(x[0]) + erfc(x[1]) + lgamma(x[2]) + tgamma(x[3]);
}

int main(void)
{
  double small[] = {0.4, 0.9, 0.3, 0.6}, large[] = {2.5, 3, 140.5, 6.2};
  double negative[] = {-0.7, -1.2, -2.4, -1.5};
  CHECK_GRADIENT(special, small);
  CHECK_GRADIENT(special, large);
  CHECK_GRADIENT(special, negative);
  return 0;
}
