/* An adjoint stops when it stores an active value behind a null shadow and reads it back. */
/* { dg-do run } */
/* { dg-output "^libautodiff: " } */

#include "stop.h"

__attribute__((differentiable)) double variance(const double *x, double *work, int n)
{
  double mean = 0, sum = 0;
  for (int i = 0; i < n; i++)
    mean += x[i] / n;
  for (int i = 0; i < n; i++)
    work[i] = x[i] - mean;
  for (int i = 0; i < n; i++)
    sum += work[i] * work[i];
  return sum / n;
}

int main(void)
{
  double x[] = {1, 2, 4}, dx[3] = {0}, work[3];
  expect_abort();
  variance_adjoint(x, dx, work, NULL, 3, 1);
  return 1;
}
