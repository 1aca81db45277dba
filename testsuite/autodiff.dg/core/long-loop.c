/* Three million iterations need more storage than the stack can give. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double compound(double rate, int steps)
{
  double value = 1;
  for (int i = 0; i < steps; i++)
    value *= 1 + rate / steps;
  return value;
}

int main(void)
{
  int steps = 3000000;
  double slope = exp((steps - 1) * log1p(0.5 / steps)), drate = 0, dresult;
  compound_adjoint(0.5, &drate, steps, 1);
  CHECK_NEAR(drate, slope, 1e-8);
  compound_tangent(0.5, 1, steps, &dresult);
  CHECK_NEAR(dresult, slope, 1e-8);
  return 0;
}
