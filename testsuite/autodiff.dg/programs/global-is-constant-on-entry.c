/* What an earlier call left in a global is a constant, whichever mode that call ran in. */
/* { dg-do run } */
/* { dg-warning "derivative-stale" "" { target *-*-* } 0 } */

#include "check.h"

double average = 1;

__attribute__((differentiable)) double smooth(double sample)
{
  average = 0.5 * average + sample * sample;
  return average * sample;
}

int main(void)
{
  for (int call = 0; call < 2; call++) {
    double slope, dsample = 0, before = average;
    smooth_tangent(2, 1, &slope);
    CHECK_CLOSE(slope, 0.5 * before + 12);
    CHECK_CLOSE(average, 0.5 * before + 4);

    before = average;
    smooth_adjoint(2, &dsample, 1);
    CHECK_CLOSE(dsample, 0.5 * before + 12);
    CHECK_CLOSE(average, 0.5 * before + 4);
  }
  return 0;
}
