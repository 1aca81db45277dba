/* Functions so long that their derivatives are cut into pieces, in a loop and down a chain of early returns. */
/* { dg-do run } */
/* { dg-skip-if "slow" { *-*-* } { "-O3" "-flto" "-fsanitize*" } } */

#include "check.h"

#define TEN(step) step step step step step step step step step step
#define HUNDRED(step) TEN(TEN(step))

#define BRANCH                                                                                                         \
  if (x[at++ % 3] > 1)                                                                                                 \
    s = sin(s * t) + work[at % 2];                                                                                     \
  else                                                                                                                 \
    work[at % 2] = 0.3 * cos(t = s * x[1]);

__attribute__((differentiable)) double looped(const double *x)
{
  double s = x[0], t = x[2];
  int at = 0;
  for (int lap = 0; lap < 2 + (x[0] > 9); lap++) {
    double work[2 + lap];
    work[0] = work[1] = x[lap];
    HUNDRED(BRANCH)
  }
  return s + t;
}

#define EXIT                                                                                                           \
  if ((total += 0.01) > x[2])                                                                                          \
    return s;                                                                                                          \
  s = s * 0.999 + 0.01 * sin(x[1] * s);

__attribute__((differentiable)) double chained(const double *x)
{
  double s = x[0], total = 0;
  HUNDRED(EXIT EXIT EXIT)
  return s * s;
}

int main(void)
{
  double x[] = {1.5, -0.7, 2.505};
  CHECK_GRADIENT(looped, x);
  CHECK_GRADIENT(chained, x);
  x[2] = 4;
  CHECK_GRADIENT(chained, x);
  return 0;
}
