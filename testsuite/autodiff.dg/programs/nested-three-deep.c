/* Halley's method takes two derivatives from nested tangents, and its iterate is differentiated again. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double residual(double w, double target)
{
  return w * exp(w) - target;
}

__attribute__((differentiable)) double residual_slope(double w, double target)
{
  double slope;
  residual_tangent(w, 1, target, 0, &slope);
  return slope;
}

__attribute__((differentiable)) double lambert(const double *x)
{
  double w = x[0];
  for (int i = 0; i < 2; i++) {
    double curvature, slope = residual_slope_tangent(w, 1, x[1], 0, &curvature), value = residual(w, x[1]);
    w -= 2 * value * slope / (2 * slope * slope - value * curvature);
  }
  return w;
}

int main(void)
{
  double x[] = {2, 3}, curvature;
  CHECK_CLOSE(residual_slope_tangent(2, 1, 3, 0, &curvature), 3 * exp(2));
  CHECK_CLOSE(curvature, 4 * exp(2));
  CHECK_GRADIENT(lambert, x);
  return 0;
}
