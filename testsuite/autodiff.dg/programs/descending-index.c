/* A store at a descending index overwrites the element that the loop also reads at a fixed one. */
/* { dg-do run } */

#include "check.h"

static double cells[12];

__attribute__((differentiable, noinline)) double f(double start, const double *y, int n)
{
  for (int i = 0; i < 12; i++)
    cells[i] = start;
  for (int i = 11; i >= 0; i--)
    cells[i] = (cells[i] == 1 ? cells[2] : 0) * (i == 1 ? y[2] : 0);
  return cells[n];
}

int main(void)
{
  double y[] = {1, 2, -3}, dy[3] = {0}, slope, dstart = 0;
  volatile int n = 1;
  CHECK(f_tangent(1, 1, y, dy, n, &slope) == 0 && slope == 0);
  CHECK(f_adjoint(1, &dstart, y, dy, n, 1) == 0 && dstart == 0);
  return 0;
}
