/* Sorts whose comparator is in another file, comes from the caller, or finds its keys elsewhere. */
/* { dg-do run } */
/* { dg-additional-sources "comparators.lib.c" } */

#define _GNU_SOURCE
#include <string.h>
#include "check.h"

int ascending(const void *left, const void *right);

__attribute__((differentiable)) double product_of_extremes(const double *x)
{
  double sorted[4];
  memcpy(sorted, x, sizeof sorted);
  qsort(sorted, 4, sizeof *sorted, ascending);
  return sorted[0] * sorted[3];
}

__attribute__((differentiable)) double median(double *values, int count, int (*compare)(const void *, const void *))
{
  qsort(values, count, sizeof *values, compare);
  return values[count / 2];
}

static int by_context(const void *left, const void *right, void *context)
{
  const double *keys = context;
  double first = keys[*(const int *)left], second = keys[*(const int *)right];
  return (first > second) - (first < second);
}

static const double *current_keys;

static int by_static(const void *left, const void *right)
{
  return by_context(left, right, (void *)current_keys);
}

__attribute__((differentiable)) double ranked(const double *x)
{
  int by_value[] = {0, 1, 2, 3}, by_square[] = {0, 1, 2, 3};
  double squares[4], sum = 0;
  for (int i = 0; i < 4; i++)
    squares[i] = x[i] * x[i];
  current_keys = x;
  qsort(by_value, 4, sizeof *by_value, by_static);
  qsort_r(by_square, 4, sizeof *by_square, by_context, squares);
  for (int i = 0; i < 4; i++)
    sum += i * x[by_value[i]] * squares[by_square[3 - i]];
  return sum;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(product_of_extremes, x);
  CHECK_GRADIENT(ranked, x);

  /* The weights are on the sorted values, and go back to where each came from. */
  double values[] = {3, 1, 2}, weights[] = {10, 20, 30};
  CHECK_CLOSE(median_adjoint(values, weights, 3, ascending, 1), 2);
  CHECK_CLOSE(weights[0], 30);
  CHECK_CLOSE(weights[1], 10);
  CHECK_CLOSE(weights[2], 21);
  return 0;
}
