/* A derivative that is differentiated again gives the same bits inside its own derivatives as it does alone. */
/* { dg-do run } */
/* { dg-additional-options "-ffp-contract=off" } */
#include "kernel.h"

KERNEL(energy)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      sum += y[i] * x[j - 1] * x[j] * x[j + 1];
  return sum;
}

KERNEL(descend)
{
  double dx[MOST + 2] = {0}, dy[MOST + 2] = {0}, slope;
  energy_adjoint(x, dx, y, dy, n, 1);
  energy_tangent(x, dx, y, dy, n, &slope);
  for (int i = 0; i < n; i++)
    y[i] -= dx[i] + dy[i];
  return slope;
}

int main(void)
{
  CHECK_KERNEL(descend);
}
