/* A static function whose tangent is never called draws no warning. */
/* { dg-do run } */
/* { dg-additional-options "-g -Wall -Wextra -Wshadow -Wmissing-prototypes -Werror" } */

#include "check.h"

__attribute__((differentiable)) static double capped_sum(const double *x, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    if (x[i] < 2) {
      double square = x[i] * x[i];
      sum += square * x[i];
    }
  return sum;
}

int main(void)
{
  double x[] = {1, 5, -2}, dx[] = {0, 0, 0};
  CHECK_CLOSE(capped_sum_adjoint(x, dx, 3, 1), -7);
  CHECK_CLOSE(dx[0], 3);
  CHECK_CLOSE(dx[1], 0);
  CHECK_CLOSE(dx[2], 12);
  return 0;
}
