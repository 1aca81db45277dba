/* Nests that get snapshots, deferred sums and partial sums, on both sides of each test that guards them. */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=tape" } */
/* { dg-final { scan-compiler-output {a copy of the part of 'now' that this loop reads} } } */

#include "check.h"

static volatile int length;

/* Longer than a strip, and run downward. */
__attribute__((differentiable)) double wide_stencil(const double *x)
{
  int n = length;
  double *now = malloc(n * sizeof *now), *next = calloc(n, sizeof *next), sum = 0;
  for (int i = 0; i < n; i++)
    now[i] = 0.5 * x[i % 4];
  for (int step = 0; step < 4; step++) {
    for (int i = n - 3; i >= 2; i--)
      next[i] = now[i - 2] * now[i + 2] + now[i] * now[i - 1] * x[0];
    double *held = now;
    now = next;
    next = held;
  }
  for (int i = 0; i < n; i++)
    sum += now[i] * now[i] / n;
  free(now);
  free(next);
  return sum;
}

/* The rows that are written overlap the vector that is read in some rounds only. */
__attribute__((differentiable)) double sliding_product(const double *x)
{
  int n = length < 40 ? length : 40;
  double cells[100], weights[60];
  for (int i = 0; i < 100; i++)
    cells[i] = weights[i % 60] = 0.3 * x[i % 4];
  for (int round = 0; round < 4; round++) {
    double *out = cells + round * n / 2;
    const double *in = cells + n / 4;
    for (int i = 0; i < 12; i++) {
      double sum = 0;
      for (int j = 0; j < n; j++)
        sum += in[j] * weights[i + j];
      out[i] = 0.5 * sum;
    }
  }
  return cells[3] * cells[14] + cells[25] + cells[61];
}

int main(void)
{
  double x[] = {0.9, 0.5, -0.7, 1.2};
  const int lengths[] = {1, 5, 15, 16, 23, 256, 260, 261, 800};
  for (unsigned i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    length = lengths[i];
    CHECK_GRADIENT(wide_stencil, x);
    CHECK_GRADIENT(sliding_product, x);
  }
  return 0;
}
