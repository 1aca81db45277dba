/* A fused loop tests its condition first, so the shadow of its scratch array is made in a branch. It starts as zero. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable("x"))) double f(const double *x, int n)
{
  double sum = 0;
  for (unsigned i = 0; i != (unsigned)(n > 0 ? n : 0); i++) {
    double scratch[n];
    for (int k = 0; k < n; k++)
      scratch[k] = x[k] * x[k];
    if (scratch[i] > 10)
      break;
    sum += scratch[i] * x[0];
  }
  return sum;
}

/* The tape starts on the stack. */
__attribute__((noipa)) static void dirty_stack(void)
{
  volatile double junk[2048];
  for (int i = 0; i < 2048; i++)
    junk[i] = 7;
}

int main(void)
{
  double x[] = {1, 2, 3, 4}, dx[4] = {0};
  __typeof__(f_adjoint) *volatile adjoint = f_adjoint;
  dirty_stack();
  CHECK(adjoint(x, dx, 4, 1) == 14);
  CHECK(dx[0] == 16 && dx[1] == 4 && dx[2] == 6 && dx[3] == 0);
}
