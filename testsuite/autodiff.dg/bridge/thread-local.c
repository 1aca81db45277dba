/* Thread-local variables, as constants and as scratch space. */
/* { dg-do run } */
/* { dg-additional-options "-fPIC" } */
/* { dg-additional-runs "lto" } */

#include "check.h"

_Thread_local double gain = 3;
static _Thread_local double scratch[4];

__attribute__((differentiable)) double f(const double *x)
{
  for (int i = 0; i < 4; i++)
    scratch[i] = gain * x[i] * x[3 - i];
  return scratch[0] * sin(scratch[1]);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
