/* Inline definitions are differentiated at every level, and two units may hold the same one. */
/* { dg-do run } */
/* { dg-additional-sources "inline.lib.c" } */
/* { dg-additional-runs "debug lto collect" } */

#include "check.h"
#include "inline.h"

__attribute__((differentiable)) static inline double local(double x)
{
  return twice(x) * x;
}

__attribute__((differentiable)) double elsewhere(double x);

int main(void)
{
  double dx = 0;
  shared_adjoint(3, &dx, 1);
  CHECK_CLOSE(dx, 12);
  never_external_tangent(3, 1, &dx);
  CHECK_CLOSE(dx, 6);
  local_tangent(1, 1, &dx);
  CHECK_CLOSE(dx, 4);
  elsewhere_tangent(1, 1, &dx);
  CHECK_CLOSE(dx, 5);
  return 0;
}
