/* Powers of zero and of negative numbers have their slopes, roundings have none, and a tie follows the branch taken. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable("base"))) double power(double base, double exponent)
{
  return pow(base, exponent);
}

__attribute__((differentiable)) double sawtooth(double x)
{
  return 2 * x - floor(x) - round(x) - (long)x + (x > 1) * x;
}

__attribute__((differentiable)) double clamp(double x, double limit)
{
  return x < limit ? x : limit;
}

static void check_power(double base, double exponent, double want)
{
  double slope, dbase = 0;
  power_tangent(base, 1, exponent, &slope);
  power_adjoint(base, &dbase, exponent, 1);
  CHECK_CLOSE(slope, want);
  CHECK_CLOSE(dbase, want);
}

int main(void)
{
  check_power(-2, 3, 12);
  check_power(-2, -1, -0.25);
  check_power(0, 2, 0);
  check_power(0, 1, 1);
  check_power(0, 0, 0);

  double dx = 0, dlimit = 0, slope;
  sawtooth_adjoint(2, &dx, 1);
  CHECK(dx == 3);
  sawtooth_tangent(0.5, 1, &slope);
  CHECK(slope == 2);

  dx = 0;
  clamp_adjoint(1, &dx, 1, &dlimit, 1);
  CHECK(dx == 0 && dlimit == 1);
  return 0;
}
