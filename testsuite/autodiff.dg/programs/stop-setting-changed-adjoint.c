/* An adjoint stops too when unknown code changes a public setting, here from a callee in the last step of a loop. */
/* { dg-do run } */
/* { dg-additional-sources "stop-setting-changed.lib.c" } */
/* { dg-output "^libautodiff: in a derivative of 'mixed', code outside the file changed 'gain'" } */

#include "stop.h"

double gain = 2;
void limit_gain(double level);

static double amplify(double level)
{
  limit_gain(level);
  return gain * level;
}

__attribute__((differentiable)) double mixed(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += amplify(x[i] * x[i]);
  return sum;
}

int main(void)
{
  double quiet[] = {1.3, 0.7, -0.4}, loud[] = {1.3, 0.7, 4}, gradient[3] = {0};
  CHECK_GRADIENT(mixed, quiet);
  expect_abort();
  mixed_adjoint(loud, gradient, 1);
  return 1;
}
