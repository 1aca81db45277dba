/* A derivative stops when an argument points into a static that it also writes by name, but not into another field. */
/* { dg-do run } */
/* { dg-output "^libautodiff: .*points into 'model'" } */

#include "stop.h"

static struct {
  double weights[2], scratch[2];
} model = {{1, 2}, {0}};

__attribute__((differentiable)) double scaled(const double *p, double a)
{
  model.scratch[0] = a * a;
  return p[0] * model.scratch[0];
}

int main(void)
{
  double slope;
  scaled_tangent(model.weights, NULL, 2, 1, &slope);
  CHECK_CLOSE(slope, 4);
  expect_abort();
  scaled_tangent(model.scratch, NULL, 2, 1, &slope);
  return 1;
}
