/* A fused loop's tape is that of its longest iteration, even where iterations cross from one chunk to the next. */
/* { dg-do run } */
/* { dg-require-function mallinfo2 } */

#include "check.h"

#include <malloc.h>

__attribute__((differentiable)) double f(const double *x, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++) {
    double state = x[i % 2];
    for (int pass = 0; pass < 3; pass++)
      for (int step = 0; step < i * 7919 % 9000; step++)
        state = 0.5 * state * state + 0.25 * x[1];
    sum += state * x[0];
  }
  return sum;
}

int main(void)
{
  double x[] = {0.5, 0.75}, gradient[2] = {0}, direction[] = {1, 2}, slope;
  f_adjoint(x, gradient, 400, 1);
  f_tangent(x, direction, 400, &slope);
  CHECK_CLOSE(gradient[0] + 2 * gradient[1], slope);

  /* The tape is still in the cache. Whole, it would be over 40 MB. */
  struct mallinfo2 heap = mallinfo2();
  CHECK(heap.uordblks + heap.hblkhd < 1 << 20);
  return 0;
}
