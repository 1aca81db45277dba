/* A reverse loop that is skipped for a zero adjoint still has a derivative. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double loss(const double *x, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum * sum;
}

__attribute__((differentiable)) double slope(const double *x, int n)
{
  double gradient[2] = {0};
  loss_adjoint(x, gradient, n, 1);
  return gradient[0];
}

int main(void)
{
  double x[] = {1, -1}, direction[] = {1, 0}, curvature, row[2] = {0};
  slope_tangent(x, direction, 2, &curvature);
  CHECK_CLOSE(curvature, 2);
  slope_adjoint(x, row, 2, 1);
  CHECK_CLOSE(row[1], 2);
  return 0;
}
