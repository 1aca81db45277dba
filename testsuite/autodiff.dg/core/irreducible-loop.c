/* A goto enters a loop in the middle, so the loop has two entries. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double leapfrog(const double *x)
{
  double position = x[0], speed = x[1];
  int steps = 0;
  if (speed < 0)
    goto kick;
drift:
  position += 0.3 * speed;
kick:
  speed -= 0.3 * sin(position);
  if (++steps < 5)
    goto drift;
  return position * speed;
}

int main(void)
{
  double from_top[] = {0.4, 0.9}, from_middle[] = {0.4, -0.9};
  CHECK_GRADIENT(leapfrog, from_top);
  CHECK_GRADIENT(leapfrog, from_middle);
  return 0;
}
