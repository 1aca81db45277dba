/* Where loads outnumber stores the reverse sweep undoes the stores, and leaves memory as the function does. */
/* { dg-do run } */
/* { dg-additional-runs "sanitize" } */
/* { dg-additional-options "-fopt-info-optimized" } */
/* { dg-prune-output "optimized:" } */

#include "overlap.h"

#include <string.h>

__attribute__((differentiable)) double cholesky(const double *x, double *y, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++) {
      double rest = x[i * n + j] + 4 * (i == j);
      for (int k = 0; k < j; k++)
        rest -= y[i * (i + 1) / 2 + k] * y[j * (j + 1) / 2 + k]; /* { dg-message "undoes later stores" } */
      y[i * (i + 1) / 2 + j] = i == j ? sqrt(1 + fabs(rest)) : rest / y[j * (j + 3) / 2];
      sum += rest;
    }
  return sum;
}

/* The matrix is only read, but `y` may overlap it. */
__attribute__((differentiable)) double relax(const double *x, double *y, int n)
{
  for (int pass = 0; pass < 3; pass++)
    for (int i = n - 1; i >= 0; i--) {
      double sum = 0;
      for (int k = 0; k < i % 3 + 1; k++)
        sum += x[3 * i + k] * y[(i + k * k) % n]; /* { dg-message "undoes later stores" } */
      y[i] = 0.5 * sum;
    }
  return 0;
}

/* `old` is used after its element is overwritten, so it has to be kept all the same. */
__attribute__((differentiable)) double used_late(const double *x, double *y, int n)
{
  double total = 0;
  for (int i = 0; i < n; i++) {
    double old = 2 * y[i], sum = 0;
    for (int k = 0; k < i; k++)
      sum += y[k] * y[k]; /* { dg-message "undoes later stores" } */
    if (sum < 1)
      y[i] = sum * x[i];
    total += old * old * sum;
  }
  return total;
}

__attribute__((differentiable)) double own_memory(const double *x, double *y, int n)
{
  double *now = malloc((n + 1) * sizeof *now), next[n + 1];
  memcpy(now, x, n * sizeof *now);
  for (int pass = 0; pass < 3; pass++) {
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int k = 0; k <= i; k++)
        sum += now[k * k % n] * now[i - k]; /* { dg-message "undoes later stores" } */
      next[i] = 0.5 * sum;
    }
    memcpy(now, next, n * sizeof *now);
  }
  memcpy(y, now, n * sizeof *now);
  free(now);
  return 0;
}

/* A block that is freed in the loop cannot be put back. */
__attribute__((differentiable)) double freed_early(const double *x, double *y, int n)
{
  for (int pass = 0; pass < 2; pass++) {
    double *row = calloc(n + 1, sizeof *row);
    for (int i = 0; i < n; i++) {
      double sum = x[i];
      for (int k = 0; k < i; k++)
        sum -= row[k] * row[k]; /* { dg-bogus "undoes later stores" } */
      row[i] = sum;
    }
    y[0] *= row[n / 2];
    free(row);
  }
  return 0;
}

int main(void)
{
  CHECK_OVERLAPS(cholesky, 4);
  CHECK_OVERLAPS(relax, 6);
  CHECK_OVERLAPS(used_late, 6);
  CHECK_OVERLAPS(own_memory, 6);
  CHECK_OVERLAPS(freed_early, 6);
  return 0;
}
