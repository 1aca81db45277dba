/* A derivative, for the other stages and languages to use. */

#include "check.h"

__attribute__((differentiable)) double cube(double x)
{
  return x * x * x;
}

int main(void)
{
  double slope = 0;
  cube_adjoint(2, &slope, 1);
  CHECK(slope == 12);
  return 0;
}
