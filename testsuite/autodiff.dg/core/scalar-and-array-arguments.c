/* A scalar, an array and a count: shadows follow their primals and gradients are added. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double polynomial(double x, const double *w, int n)
{
  double sum = 0;
  for (int i = n - 1; i >= 0; i--)
    sum = sum * x + w[i];
  return sum;
}

int main(void)
{
  double w[] = {1, 2, 3}, direction[] = {0.5, 0, -1}, dresult = 99;
  CHECK_CLOSE(polynomial_tangent(2, 1, w, direction, 3, &dresult), 17);
  CHECK_CLOSE(dresult, 14 + 0.5 - 4);

  double dx = 100, dw[] = {10, 20, 30};
  CHECK_CLOSE(polynomial_adjoint(2, &dx, w, dw, 3, 0.5), 17);
  CHECK_CLOSE(dx, 107);
  CHECK_CLOSE(dw[0], 10.5);
  CHECK_CLOSE(dw[1], 21);
  CHECK_CLOSE(dw[2], 32);
  return 0;
}
