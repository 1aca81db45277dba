/* The response of a filter in float complex, with taps behind a pointer and a complex seed. */
/* { dg-do run } */

#include <complex.h>
#include "check.h"

__attribute__((differentiable)) float complex response(const float complex *taps, int n, float complex z)
{
  float complex sum = 0;
  for (int i = n - 1; i >= 0; i--)
    sum = sum * z + taps[i];
  return sum / z;
}

int main(void)
{
  const float complex taps[] = {1 + 2 * I, -0.5f + I, 0.25f - I}, z = 0.6f + 0.8f * I, seed = 2 - I;
  const float complex by_z = taps[2] - taps[0] / (z * z), by_tap[] = {1 / z, 1, z};

  float complex dtaps[3] = {0}, dz = 0, slope;
  response_adjoint(taps, dtaps, 3, z, &dz, seed);
  CHECK_NEAR(cabsf(dz - conjf(by_z) * seed), 0, 1e-5);
  for (int i = 0; i < 3; i++)
    CHECK_NEAR(cabsf(dtaps[i] - conjf(by_tap[i]) * seed), 0, 1e-5);

  response_tangent(taps, (float complex[]){0, 0, 1}, 3, z, I, &slope);
  CHECK_NEAR(cabsf(slope - (z + I * by_z)), 0, 1e-5);
  return 0;
}
