/* A time loop swaps two buffer pointers, and a callee overwrites each buffer in turn. */
/* { dg-do run } */

#include "check.h"

enum { N = 5 };

static void diffuse(double *next, const double *now)
{
  for (int i = 0; i < N; i++) {
    double around = now[(i + 1) % N] + now[(i + N - 1) % N];
    next[i] = now[i] + 0.1 * now[i] * (around - 2 * now[i]);
  }
}

__attribute__((differentiable)) double simulate(const double *x)
{
  double first[N], second[N], *now = first, *next = second;
  for (int i = 0; i < N; i++)
    now[i] = x[i];
  for (int step = 0; step < 7; step++) {
    diffuse(next, now);
    double *held = now;
    now = next;
    next = held;
  }
  return now[0] * now[3] + next[1];
}

int main(void)
{
  double x[N] = {1, 0.4, 1.6, 0.9, 0.2};
  CHECK_GRADIENT(simulate, x);
  return 0;
}
