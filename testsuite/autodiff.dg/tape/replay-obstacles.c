/* Time steps that must not be run again. The dump says why. */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=tape" } */

#include "overlap.h"

#define STEPS(name, stage, finish)                                                                                     \
  __attribute__((differentiable)) double name(const double *x, double *y, int n)                                       \
  {                                                                                                                    \
    double middle[8] = {0};                                                                                            \
    for (int step = 0; step < n; step++) {                                                                             \
      for (int i = 0; i < n; i++)                                                                                      \
        stage;                                                                                                         \
      finish;                                                                                                          \
      for (int i = 0; i < n; i++)                                                                                      \
        y[i] = 0.5 * middle[i] * middle[i] + 0.25;                                                                     \
    }                                                                                                                  \
    return 0;                                                                                                          \
  }

STEPS(decides, middle[i] = y[i] > x[i] ? y[i] * y[i] : x[i], )
STEPS(calls, middle[i] = sin(y[i]) * y[i], )
STEPS(has_border, middle[i] = y[i] * (i ? y[i - 1] : x[0]), )
STEPS(scatters, middle[i] = y[i] * y[i] * x[i], y[step * step % n] = 0.5)

int main(void)
{
  CHECK_OVERLAPS(decides, 5);
  CHECK_OVERLAPS(calls, 5);
  CHECK_OVERLAPS(has_border, 5);
  CHECK_OVERLAPS(scatters, 5);
  return 0;
}

/* { dg-final { scan-compiler-output {more than one state for each step: line 21 decides on floating-point} } } */
/* { dg-final { scan-compiler-output {more than one state for each step: the call at line 22 is never} } } */
/* { dg-final { scan-compiler-output {more than one state for each step: line 23 does not run for every} } } */
/* { dg-final { scan-compiler-output {more than one state for each step: the addresses that line 24 writes} } } */
/* { dg-final { scan-compiler-output-not {computed again from it} } } */
