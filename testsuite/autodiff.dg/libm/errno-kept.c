/* The math that only a derivative calls leaves errno alone, and the function's own math still sets it. */
/* { dg-do run } */

#include <errno.h>
#include "check.h"

/* The partial in y takes the logarithm of x. */
__attribute__((differentiable)) double f(double x, double y)
{
  errno = 0;
  double r = pow(x, y);
  return errno ? -1 : r;
}

int main(void)
{
  double slope, dx = 0, dy = 0;
  CHECK_CLOSE(f_tangent(-2, 1, 2, 0, &slope), 4);
  CHECK_CLOSE(slope, -4);
  CHECK_CLOSE(f_adjoint(-2, &dx, 2, &dy, 1), 4);
  CHECK(errno == 0);
  CHECK_CLOSE(f_tangent(-2, 1, 0.5, 0, &slope), -1);
  CHECK(errno == EDOM);
  return 0;
}
