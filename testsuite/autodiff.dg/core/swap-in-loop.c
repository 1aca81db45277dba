/* Two variables trade places each iteration, and one starts out as a constant. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double alternate(const double *x)
{
  double a = 1, b = x[0], before = 0;
  for (int i = 0; i < 5; i++) {
    double held = a;
    before = b;
    a = b;
    b = held;
    if (i % 2 == 0)
      a *= x[1];
  }
  return a * sin(b) + before * before;
}

int main(void)
{
  double x[] = {0.8, 1.2};
  CHECK_GRADIENT(alternate, x);
  return 0;
}
