/* Constant data sits beside scratch in one struct: its shadow pointers are null. */
/* { dg-do run } */

#include "check.h"

struct fit {
  int n;
  const double *t, *y;
  double *work;
};

__attribute__((differentiable(1, 2))) double loss(const double *x, void *context)
{
  struct fit *fit = context;
  double sum = 0;
  for (int i = 0; i < fit->n; i++)
    fit->work[i] = x[0] * fit->t[i] + x[1] - fit->y[i];
  for (int i = 0; i < fit->n; i++)
    sum += fit->work[i] * fit->work[i];
  return sum;
}

int main(void)
{
  static const double t[] = {1, 2}, y[] = {1, 1};
  double x[] = {2, 1}, dx[] = {0, 0}, work[2], dwork[] = {0, 0}, slope;
  struct fit fit = {2, t, y, work}, dfit = {0, NULL, NULL, dwork};

  CHECK_CLOSE(loss_adjoint(x, dx, &fit, &dfit, 1), 20);
  CHECK_CLOSE(dx[0], 20);
  CHECK_CLOSE(dx[1], 12);

  loss_tangent(x, (double[]){1, 0}, &fit, &dfit, &slope);
  CHECK_CLOSE(slope, 20);
  CHECK_CLOSE(loss_tangent(x, NULL, &fit, &dfit, NULL), 20);
  return 0;
}
