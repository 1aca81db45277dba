/* A derivative stops when it stores through one unlisted pointer and reads that back through another. */
/* { dg-do run } */
/* { dg-output "^libautodiff: .*has no shadow" } */

#include "stop.h"

__attribute__((differentiable("a"))) double echo(const double *in, double *out, double a)
{
  *out = a * a;
  return *in * a;
}

int main(void)
{
  double cells[] = {3, 0}, slope;
  echo_tangent(cells, cells + 1, 2, 1, &slope);
  CHECK_CLOSE(slope, 3);
  expect_abort();
  echo_tangent(cells, cells, 2, 1, &slope);
  return 1;
}
