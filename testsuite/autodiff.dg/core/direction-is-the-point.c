/* A tangent only reads its direction, which may therefore be the input itself. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double cubes(const double *x, int count)
{
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += x[i] * x[i] * x[i];
  return sum;
}

int main(void)
{
  double x[] = {1, 2, 3}, slope = 0;
  CHECK_CLOSE(cubes_tangent(x, x, 3, &slope), 36);
  CHECK_CLOSE(slope, 3 * 36);
  return 0;
}
