/* The attribute is added after the definition, and after a first use. */
/* { dg-do run } */

#include "check.h"

double valley(const double *x)
{
  double across = x[1] - x[0] * x[0];
  return (1 - x[0]) * (1 - x[0]) + 100 * across * across;
}

double valley_at_origin(void)
{
  double origin[] = {0, 0};
  return valley(origin);
}

__attribute__((differentiable)) double valley(const double *x);

int main(void)
{
  double x[] = {-1.2, 1};
  CHECK_CLOSE(valley_at_origin(), 1);
  CHECK_GRADIENT(valley, x);
  return 0;
}
