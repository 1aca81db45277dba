/* Nested comparisons for `qsort` and `bsearch` read active captures, and one counts its calls. */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"

__attribute__((differentiable)) double f(const double *x)
{
  double values[] = {x[0], x[1] * x[0], x[2], 0.3}, centre = x[1];
  int order[] = {0, 1, 2, 3}, calls = 0;
  int nearer(const void *left, const void *right)
  {
    double a = fabs(*(const double *)left - centre), b = fabs(*(const double *)right - centre);
    calls++;
    return (a > b) - (a < b);
  }
  int by_value(const void *left, const void *right)
  {
    double a = values[*(const int *)left], b = values[*(const int *)right];
    return (a > b) - (a < b);
  }
  qsort(order, 4, sizeof *order, by_value);
  const int first = 0, *rank = bsearch(&first, order, 4, sizeof *order, by_value);
  double second = values[order[1]] * (double)(rank - order);
  qsort(values, 4, sizeof *values, nearer);
  return values[0] * values[1] + 2 * values[2] * centre + second * (calls > 2);
}

int main(void)
{
  double x[] = {0.8, 2.1, 1.4};
  CHECK_GRADIENT(f, x);
}
