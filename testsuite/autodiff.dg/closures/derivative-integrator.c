/* A derivative through an integrator, with active captures in a nested function and an active upper limit. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static double midpoint(double (*integrand)(double), double a, double b, int panels)
{
  double total = 0, width = (b - a) / panels;
  for (int i = 0; i < panels; i++)
    total += integrand(a + (i + 0.5) * width);
  return total * width;
}

__attribute__((differentiable)) double f(const double *x)
{
  double rate = x[0] * x[0], energy = 0;
  double damped(double t)
  {
    double value = exp(-rate * t) * cos(x[1] * t);
    energy += value * value;
    return value;
  }
  double first = midpoint(damped, 0, x[2], 20);
  rate += first;
  return midpoint(damped, 0, 1, 10) + 0.1 * energy;
}

int main(void)
{
  double x[] = {0.8, 2.1, 1.4};
  CHECK_GRADIENT(f, x);
}
