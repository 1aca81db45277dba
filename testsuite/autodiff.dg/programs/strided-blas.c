/* Routines in the style of the BLAS take positive, negative and zero strides, and shadows have the same. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void axpy(int n, double a, const double *x, int x_stride, double *y, int y_stride)
{
  int from = x_stride < 0 ? (1 - n) * x_stride : 0, to = y_stride < 0 ? (1 - n) * y_stride : 0;
  for (int i = 0; i < n; i++, from += x_stride, to += y_stride)
    y[to] += a * x[from];
}

__attribute__((differentiable)) double mix(const double *x)
{
  double y[7] = {1, 2, 3, 4, 5, 6, 7}, sum = 0;
  axpy(3, x[0], x + 1, 2, y, -3);
  axpy(4, y[3], x + 2, 0, y, 2);
  axpy(3, x[1], x, -1, y + 1, 0);
  axpy(0, x[2], x, 1, y, 1);
  for (int i = 6; i >= 0; i -= 3)
    sum += y[i] * y[1];
  return sum;
}

int main(void)
{
  double x[] = {0.5, -1.2, 0.8, 0.3, 1.1, -0.6};
  CHECK_GRADIENT(mix, x);

  double y[4] = {0}, dy[] = {1, 50, 50, 10}, dx[] = {0, 7, 0}, da = 0;
  axpy_adjoint(2, 3, &da, x, dx, 2, y, dy, -3);
  CHECK_CLOSE(da, 10 * x[0] + x[2]);
  CHECK(dx[0] == 30 && dx[1] == 7 && dx[2] == 3);
  CHECK(dy[0] == 1 && dy[1] == 50 && dy[2] == 50 && dy[3] == 10);
  return 0;
}
