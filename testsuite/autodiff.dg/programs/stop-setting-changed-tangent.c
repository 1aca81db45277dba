/* A public setting that the function only reads is taken for a constant. A tangent stops if unknown code that was given
   an active value changes it, but not if it stays the same, or changes between calls. */
/* { dg-do run } */
/* { dg-additional-sources "stop-setting-changed.lib.c" } */
/* { dg-output "^libautodiff: in a derivative of 'amplified', code outside the file changed 'gain'" } */

#include "stop.h"

double gain = 2;
void limit_gain(double level);

__attribute__((differentiable)) double amplified(double x)
{
  limit_gain(x);
  return gain * x;
}

int main(void)
{
  double slope;
  CHECK_CLOSE(amplified_tangent(3, 1, &slope), 6);
  CHECK_CLOSE(slope, 2);
  limit_gain(10);
  CHECK_CLOSE(amplified_tangent(3, 1, &slope), 3);
  CHECK_CLOSE(slope, 1);
  expect_abort();
  amplified_tangent(20, 1, &slope);
  return 1;
}
