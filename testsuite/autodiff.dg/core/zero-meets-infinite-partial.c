/* A zero tangent or adjoint stays zero through sqrt (0) and acos (1). */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void edges(const double *x, double *out)
{
  out[0] = sqrt(x[0]) + x[2];
  out[1] = acos(x[1]) + x[2];
  out[2] = x[2] * x[2];
}

int main(void)
{
  double x[] = {0, 1, 3}, direction[] = {0, 0, 1}, out[3] = {0}, dout[3] = {0};
  edges_tangent(x, direction, out, dout);
  CHECK_CLOSE(dout[0], 1);
  CHECK_CLOSE(dout[1], 1);
  CHECK_CLOSE(dout[2], 6);

  double dx[] = {0, 0, 0}, weight[] = {0, 0, 1};
  edges_adjoint(x, dx, out, weight);
  CHECK_CLOSE(dx[0], 0);
  CHECK_CLOSE(dx[1], 0);
  CHECK_CLOSE(dx[2], 6);
  return 0;
}
