/* Structs go in and come out by value. */
/* { dg-do run } */

#include "check.h"

struct polar {
  double radius, angle;
};

struct point {
  double x, y;
};

__attribute__((differentiable)) struct point to_point(struct polar p)
{
  return (struct point){p.radius * cos(p.angle), p.radius * sin(p.angle)};
}

int main(void)
{
  struct polar p = {2, 0.5}, direction = {1, 3};
  struct point dresult, value = to_point_tangent(p, direction, &dresult);
  CHECK_CLOSE(value.x, 2 * cos(0.5));
  CHECK_CLOSE(dresult.x, cos(0.5) - 6 * sin(0.5));
  CHECK_CLOSE(dresult.y, sin(0.5) + 6 * cos(0.5));

  struct polar dp = {1, 1};
  struct point seed = {1, -2};
  value = to_point_adjoint(p, &dp, seed);
  CHECK_CLOSE(value.y, 2 * sin(0.5));
  CHECK_CLOSE(dp.radius, 1 + cos(0.5) - 2 * sin(0.5));
  CHECK_CLOSE(dp.angle, 1 - 2 * sin(0.5) - 4 * cos(0.5));
  return 0;
}
