/* Nested functions that are called directly, and read and write what they capture. */
/* { dg-do run } */
/* { dg-additional-runs "lto collect" } */

#include "check.h"

__attribute__((differentiable)) double f(const double *x)
{
  double total = x[0], scale = x[1];
  void add(double term)
  {
    double scaled(void)
    {
      return term * scale;
    }
    total = sin(total) + scaled();
  }
  double power(int n)
  {
    return n ? total * power(n - 1) : scale;
  }
  for (int i = 0; i < 4; i++)
    add(x[i]);
  return power(3);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
