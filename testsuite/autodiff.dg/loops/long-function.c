/* A derivative that is cut into pieces: a vector loop in one piece uses a number that another computed. */
/* { dg-do run } */
/* { dg-skip-if "one level shows it, and it is slow to compile" { *-*-* } { "-O0" "-O3" } } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=ir" } */
#include "check.h"

#define TWICE(code) code code
#define STEPS(code) TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(TWICE(code)))))))))

__attribute__((differentiable)) double far_apart(const double *x)
{
  double weight = x[0] * x[1], angle = x[2], sum = 0;
  STEPS(angle = angle * weight + 0.5 * angle * x[3] + 0.25 * angle * angle + 0.125;)
  for (int i = 0; i < 16; i++)
    sum += weight * x[i] * x[i];
  return sum + angle;
}

int main(void)
{
  double x[16];
  for (int i = 0; i < 16; i++)
    x[i] = 0.5 * cos(i);
  CHECK_GRADIENT(far_apart, x);
}

/* { dg-final { scan-compiler-output {call @far_apart.piece} } } */
/* { dg-final { scan-compiler-output {lanes=} } } */
