/* A series and a library call in _Float128 are differentiated at full precision. */
/* { dg-do run } */
/* { dg-additional-options "-D_GNU_SOURCE" } */

#include "check.h"

__attribute__((differentiable)) _Float128 growth(_Float128 x)
{
  _Float128 term = 1, sum = 1;
  for (int k = 1; k < 40; k++) {
    term *= x / k;
    sum += term;
  }
  return sum * sqrtf128(x);
}

int main(void)
{
  _Float128 x = 0.7f128, dx = 0, slope;
  _Float128 want = expf128(x) * (sqrtf128(x) + 1 / (2 * sqrtf128(x)));
  growth_adjoint(x, &dx, 1);
  growth_tangent(x, 1, &slope);
  CHECK_NEAR(dx - want, 0, 1e-31);
  CHECK_NEAR(slope - want, 0, 1e-31);
  return 0;
}
