/* Kepler's equation in long double: derivatives keep more digits than a double has. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) long double eccentric_anomaly(long double mean, long double eccentricity)
{
  long double anomaly = mean;
  for (int i = 0; i < 12; i++)
    anomaly -= (anomaly - eccentricity * sinl(anomaly) - mean) / (1 - eccentricity * cosl(anomaly));
  return anomaly;
}

int main(void)
{
  long double dmean = 0, deccentricity = 0, slope;
  long double anomaly = eccentric_anomaly_adjoint(1.1L, &dmean, 0.3L, &deccentricity, 1);
  long double distance = 1 - 0.3L * cosl(anomaly);
  CHECK_NEAR(dmean, 1 / distance, 2e-18);
  CHECK_NEAR(deccentricity, sinl(anomaly) / distance, 2e-18);
  eccentric_anomaly_tangent(1.1L, 1, 0.3L, -2, &slope);
  CHECK_NEAR(slope, (1 - 2 * sinl(anomaly)) / distance, 2e-18);
  return 0;
}
