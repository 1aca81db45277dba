/* An adjoint stops when it is given an array as its own shadow. */
/* { dg-do run } */
/* { dg-output "^libautodiff: " } */

#include "stop.h"

__attribute__((differentiable)) double energy(const double *x, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sum;
}

int main(void)
{
  double x[] = {1, 2, 3};
  expect_abort();
  energy_adjoint(x, x, 3, 1);
  return 1;
}
