/* The trip count depends on the active values, and the loop variable is one of them. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double flight(const double *x)
{
  double height = x[0], speed = x[1], exposure = 0;
  while (height > 0) {
    speed -= 0.1 * (9.8 + x[2] * speed);
    height += 0.1 * speed;
    exposure += 1 / (2 + height * height);
  }
  return exposure * speed;
}

int main(void)
{
  double x[] = {2, 3, 0.2}, lower[] = {0.3, -1, 0.5};
  CHECK_GRADIENT(flight, x);
  CHECK_GRADIENT(flight, lower);
  return 0;
}
