/* The dump tells the four kinds of value apart. */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=activity" } */
/* { dg-final { scan-compiler-output {\[ACTIVE\]} } } */
/* { dg-final { scan-compiler-output {\[VARIED\]} } } */
/* { dg-final { scan-compiler-output {\[USEFUL\]} } } */
/* { dg-final { scan-compiler-output {\[NONE\]} } } */

#include "check.h"

__attribute__((differentiable("x"))) double scaled(double x, double factor, double limit)
{
  if (x * x > limit * limit)
    puts("out of range");
  return x * (factor + 1);
}

int main(void)
{
  double dx = 0;
  CHECK_CLOSE(scaled_adjoint(2, &dx, 3, 10, 1), 8);
  CHECK_CLOSE(dx, 4);
  return 0;
}
