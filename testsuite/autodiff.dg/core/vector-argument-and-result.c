/* GCC vectors by value, with a broadcast scalar and lane accesses. */
/* { dg-do run } */

#include "check.h"

typedef double pair __attribute__((vector_size(16)));

__attribute__((differentiable)) pair blend(pair v, double s)
{
  pair swapped = {v[1], v[0]};
  return v * v + swapped * s;
}

int main(void)
{
  pair v = {1, 2}, direction = {1, 0}, dresult;
  pair value = blend_tangent(v, direction, 3, 10, &dresult);
  CHECK_CLOSE(value[0], 7);
  CHECK_CLOSE(value[1], 7);
  CHECK_CLOSE(dresult[0], 2 + 20);
  CHECK_CLOSE(dresult[1], 3 + 10);

  pair dv = {0, 0}, seed = {1, 10};
  double ds = 0;
  blend_adjoint(v, &dv, 3, &ds, seed);
  CHECK_CLOSE(dv[0], 2 + 30);
  CHECK_CLOSE(dv[1], 3 + 40);
  CHECK_CLOSE(ds, 2 + 10);
  return 0;
}
