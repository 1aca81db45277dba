/* A result cached by the last call is a constant in this one. */
/* { dg-do compile } */
/* { dg-warning {\[derivative-stale\]} "" { target *-*-* } 0 } */

#include <math.h>

__attribute__((differentiable)) double cache_of_the_last_call(double temperature)
{
  static double last, rate;
  if (temperature != last) {
    rate = exp(-1 / temperature);
    last = temperature;
  }
  return rate;
}
