/* At their kinks fabs and hypot have slope zero, and fmax and fmin give half to each side. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double kinked(const double *x)
{
  return fabs(x[0]) + fmax(x[1], x[2]) + 10 * fmin(x[3], x[4]) + hypot(x[5], x[6]);
}

int main(void)
{
  double x[] = {0, 2, 2, -1, -1, 0, 0}, dx[7] = {0};
  double slope[] = {0, 0.5, 0.5, 5, 5, 0, 0};
  CHECK_CLOSE(kinked_adjoint(x, dx, 1), -8);
  for (int i = 0; i < 7; i++) {
    double direction[7] = {0}, dresult;
    direction[i] = 1;
    kinked_tangent(x, direction, &dresult);
    CHECK_CLOSE(dresult, slope[i]);
    CHECK_CLOSE(dx[i], slope[i]);
  }
  return 0;
}
