/* A line search as translated from Fortran: every loop and branch is a goto. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double minimize(const double *x)
{
  double at = x[0], step, value, slope, trial;
  int iteration = 0;
L10:
  value = cosh(at) + x[1] * at;
  slope = sinh(at) + x[1];
  step = x[2];
  goto L30;
L20:
  step *= 0.5;
  if (step < 1e-3)
    goto L50;
L30:
  trial = at - step * slope;
  if (cosh(trial) + x[1] * trial > value)
    goto L20;
  at = trial;
  if (++iteration < 3)
    goto L10;
  return at;
L50:
  return -value;
}

int main(void)
{
  double x[] = {1.5, 0.4, 3.1};
  CHECK_GRADIENT(minimize, x);
  return 0;
}
