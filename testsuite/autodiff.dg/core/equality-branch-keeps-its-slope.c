/* An optimizer may replace x by 2 on the equal side: the value is the same, the derivative is not. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double square(double x)
{
  if (x == 2)
    return x * x;
  return exp(2 * log(x));
}

int main(void)
{
  double dx = 0, slope;
  CHECK_CLOSE(square_adjoint(2, &dx, 1), 4);
  CHECK_CLOSE(dx, 4);
  square_tangent(2, 1, &slope);
  CHECK_CLOSE(slope, 4);
  return 0;
}
