/* Time steps with several stages keep one state each, and are run again in reverse unless the arrays overlap. */
/* { dg-do run } */
/* { dg-additional-runs "sanitize" } */
/* { dg-additional-options "-fopt-info-optimized -fno-sanitize=nonnull-attribute" } */
/* { dg-prune-output "optimized:" } */

#include "overlap.h"

#include <string.h>

static void rates(const double *growth, const double *y, int n, double *rate)
{
  rate[0] = y[0] * (growth[0] - y[0]);
  for (int i = 1; i < n; i++)
    rate[i] = y[i] * (growth[i] - y[i - 1]);
}

__attribute__((differentiable)) double midpoint(const double *x, double *y, int n)
{
  double *rate = malloc((n + 1) * sizeof *rate), trial[n + 1], h = 0.5 * x[0];
  for (int step = 0; step < n; step++) { /* { dg-message "runs the step again" } */
    rates(x, y, n, rate);
    for (int i = 0; i < n; i++)
      trial[i] = y[i] + h / 2 * rate[i];
    rates(x, trial, n, rate);
    for (int i = 0; i < n; i++)
      y[i] += h * rate[i];
    h *= 0.9;
  }
  free(rate);
  return h;
}

/* The caller's workspace has three parts, two of which trade places. The source term moves on with each step. */
__attribute__((differentiable)) double diffusion(const double *x, double *y, int n)
{
  double *now = y, *next = y + n, *conductivity = y + 2 * n, work = 0;
  for (int step = 0; step < 3; step++) { /* { dg-message "runs the step again" } */
    for (int i = 0; i < n; i++)
      conductivity[i] = x[i] * now[i] * now[i];
    for (int i = 1; i < n - 1; i++) {
      next[i] = now[i] + 0.25 * conductivity[i - 1] * (now[i - 1] - now[i + 1]) + 0.1 * x[step];
      work += conductivity[i] * now[i];
    }
    double *old = now;
    now = next;
    next = old;
  }
  return work * now[0];
}

__attribute__((differentiable)) double copies_first(const double *x, double *y, int n)
{
  double old[8], square[8];
  for (int step = 0; step < n; step++) { /* { dg-message "runs the step again" } */
    memcpy(old, y, n * sizeof *y);
    for (int i = 0; i < n; i++)
      square[i] = old[i] * old[n - 1 - i];
    for (int i = 0; i < n; i++)
      y[i] = square[i] * square[n - 1 - i] * x[i] + 0.5;
  }
  return 0;
}

int main(void)
{
  CHECK_OVERLAPS(midpoint, 6);
  CHECK_OVERLAPS(diffusion, 6);
  CHECK_OVERLAPS(copies_first, 6);
  return 0;
}
