/* A Monte Carlo price draws from a generator that the call advances once, and never rewinds. */
/* { dg-do run } */

#include <stdint.h>
#include "check.h"

static double uniform(uint64_t *state)
{
  *state = *state * 6364136223846793005u + 1442695040888963407u;
  return ((*state >> 11) + 0.5) * 0x1p-53;
}

__attribute__((differentiable)) double price(double spot, double volatility, uint64_t *state)
{
  double total = 0;
  for (int path = 0; path < 20; path++) {
    double value = spot;
    for (int step = 0; step < 4; step++) {
      double radius = sqrt(-2 * log(uniform(state)));
      value *= exp(volatility * radius * cos(2 * M_PI * uniform(state)));
    }
    total += fmax(value - 1, 0);
  }
  return total / 20;
}

int main(void)
{
  double spot = 1.05, volatility = 0.1, dspot = 0, dvolatility = 0, slope;
  uint64_t plain = 7, forward = 7, reverse = 7;
  price(spot, volatility, &plain);
  price_adjoint(spot, &dspot, volatility, &dvolatility, &reverse, 1);
  price_tangent(spot, 0, volatility, 1, &forward, &slope);
  CHECK(forward == plain && reverse == plain);
  CHECK_SLOPE(dspot, price(spot, volatility, &(uint64_t){7}), spot);
  CHECK_SLOPE(dvolatility, price(spot, volatility, &(uint64_t){7}), volatility);
  CHECK_CLOSE(slope, dvolatility);
  return 0;
}
