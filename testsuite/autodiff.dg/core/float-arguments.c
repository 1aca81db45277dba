/* Shadows of floats are floats, and derivatives survive conversions to and from double. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) float scaled_energy(float scale, const float *v, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += (double)v[i] * v[i];
  return (float)sum / scale;
}

int main(void)
{
  float v[] = {1, 3}, direction[] = {1, 0.5f}, dresult;
  CHECK_NEAR(scaled_energy_tangent(2, 1, v, direction, 2, &dresult), 5, 1e-6);
  CHECK_NEAR(dresult, -2.5 + 1 + 1.5, 1e-6);

  float dscale = 0, dv[] = {0, 0};
  CHECK_NEAR(scaled_energy_adjoint(2, &dscale, v, dv, 2, 2), 5, 1e-6);
  CHECK_NEAR(dscale, -5, 1e-6);
  CHECK_NEAR(dv[0], 2, 1e-6);
  CHECK_NEAR(dv[1], 6, 1e-6);
  return 0;
}
