/* An output's shadow weights it and ends at zero; a constant output has a zero tangent. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void features(const double *x, double *out)
{
  out[0] = x[0] * x[1];
  out[1] = 1;
  out[2] = out[0] * x[0];
}

int main(void)
{
  double x[] = {2, 3}, direction[] = {1, 1};
  double out[] = {9, 9, 9}, dout[] = {7, 7, 7};
  features_tangent(x, direction, out, dout);
  CHECK_CLOSE(dout[0], 5);
  CHECK_CLOSE(dout[1], 0);
  CHECK_CLOSE(dout[2], 16);

  double dx[] = {0, 0}, fresh[] = {9, 9, 9}, weight[] = {1, 5, 10};
  features_adjoint(x, dx, fresh, weight);
  CHECK_CLOSE(dx[0], 3 + 120);
  CHECK_CLOSE(dx[1], 2 + 40);
  CHECK(fresh[0] == 6 && fresh[1] == 1 && fresh[2] == 12);
  for (int i = 0; i < 3; i++)
    CHECK_CLOSE(weight[i], 0);
  return 0;
}
