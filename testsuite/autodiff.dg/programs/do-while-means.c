/* Nested do-while loops run to convergence, and one of them runs exactly once. */
/* { dg-do run } */

#include "check.h"

static double cube_root(double cube)
{
  double root = 1, last;
  do {
    last = root;
    root = (2 * root + cube / (root * root)) / 3;
  } while (fabs(root - last) > 1e-14);
  return root;
}

__attribute__((differentiable)) double mean(const double *x)
{
  double a = x[0], b = x[1];
  int rounds = 0;
  do {
    double next = (a + b) / 2;
    b = cube_root(a * b * next);
    a = next;
    if (++rounds % 2)
      continue;
    a += (b - a) / 8;
  } while (fabs(a - b) > 1e-13);
  do
    a *= b;
  while (++rounds < 0);
  return a;
}

int main(void)
{
  double x[] = {3.5, 0.8};
  CHECK_GRADIENT(mean, x);
  return 0;
}
