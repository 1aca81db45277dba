/* A nested function captures a closure and passes another of its own, to the integrator that is already running. */
/* { dg-do run } */
/* { dg-additional-runs "debug collect sanitize" } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static double midpoint(double (*integrand)(double), double end)
{
  double total = 0;
  for (int i = 0; i < 4; i++)
    total += integrand((i + 0.5) * end / 4);
  return total * end / 4;
}

__attribute__((noinline)) static double over_triangle(double (*integrand)(double, double), double side)
{
  double strip(double x)
  {
    double point(double y)
    {
      return integrand(x, y);
    }
    return midpoint(point, x);
  }
  return midpoint(strip, side);
}

__attribute__((differentiable)) double f(const double *x)
{
  double plane(double u, double v)
  {
    return x[0] + 0 * u * v;
  }
  double wave(double u, double v)
  {
    return sin(x[0] * u + x[1] * v);
  }
  return over_triangle(plane, 2) + over_triangle(wave, x[2]);
}

int main(void)
{
  double x[] = {0.8, 2.1, 1.4};
  CHECK_CLOSE(f((double[]){3, 1, 0}), 6);
  CHECK_GRADIENT(f, x);
}
