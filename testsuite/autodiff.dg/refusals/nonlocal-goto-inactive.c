/* Nested functions leave integer searches by nonlocal gotos, before the active work starts. */
/* { dg-do run } */
/* { dg-additional-runs "lto debug" } */

#include "check.h"

static int limit;

__attribute__((differentiable)) double searched(const double *x)
{
  __label__ found, exhausted;
  int steps = 0, best = 0;
  int descend(int n)
  {
    if (++steps > limit)
      goto exhausted;
    if (n == 1)
      goto found;
    return descend(n % 2 ? 3 * n + 1 : n / 2) + 1;
  }
  void start(int n)
  {
    best = descend(n);
  }
  int scale = 2;
  start(6);
  scale = 100;
exhausted:
  scale += 3;
found:
  return scale * pow(x[0], steps + best) * x[1];
}

int main(void)
{
  double x[] = {1.1, -0.7};
  for (limit = 4; limit < 20; limit += 10) {
    CHECK_GRADIENT(searched, x);
    double dx[2] = {0};
    CHECK_CLOSE(searched_adjoint(x, dx, 1), (limit == 4 ? 5 * pow(1.1, 5) : 2 * pow(1.1, 9)) * -0.7);
  }
  return 0;
}
