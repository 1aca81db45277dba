/* Data with a null shadow may be updated from itself and read back, since no derivative is lost. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double weighted(double *data, double weight, int n)
{
  for (int i = 0; i < n; i++)
    data[i] = 2 * fabs(data[i]);
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += data[i] * weight;
  return sum;
}

int main(void)
{
  double data[9] = {1, -2}, slope = 0;
  weighted_adjoint(data, NULL, 3, &slope, 9, 1);
  CHECK_CLOSE(slope, 6);
  weighted_tangent(data, NULL, 3, 1, 9, &slope);
  CHECK_CLOSE(slope, 12);
  return 0;
}
