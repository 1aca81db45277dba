/* qsort moves active numbers, records and pointers as the C library would, and bsearch finds active data. */
/* { dg-do run } */

#define _GNU_SOURCE
#include "check.h"

struct record {
  int id;
  double key;
  float weight;
  const double *source;
};

static int comparisons;

static int by_value(const void *left, const void *right)
{
  double a = *(const double *)left, b = *(const double *)right;
  comparisons++;
  return (a > b) - (a < b);
}

static int by_parity(const void *left, const void *right)
{
  return ((const struct record *)left)->id % 2 - ((const struct record *)right)->id % 2;
}

static int by_lookup(const void *left, const void *right, void *keys)
{
  return by_value((double *)keys + *(const int *)left, (double *)keys + *(const int *)right);
}

static int in_interval(const void *key, const void *ends)
{
  double at = *(const double *)key;
  return at < ((const double *)ends)[0] ? -1 : at >= ((const double *)ends)[1];
}

__attribute__((differentiable)) double median(double *values, int n)
{
  qsort(values, n, sizeof *values, by_value);
  return values[n / 2];
}

__attribute__((differentiable)) double stable(const double *x)
{
  int n = x[0] > 0 ? 9 : 3;
  struct record *records = malloc(n * sizeof *records);
  for (int i = 0; i < n; i++)
    records[i] = (struct record){i, sin(i * x[i % 4]), 2, x + i % 3};
  qsort(records, n, sizeof *records, by_parity);
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += i * records[i].key * records[i].weight * *records[i].source;
  free(records);
  return sum;
}

__attribute__((differentiable)) double ranked(const double *x)
{
  int order[] = {0, 1, 2, 3};
  qsort_r(order, 4, sizeof *order, by_lookup, (void *)x);
  return x[order[0]] * x[order[1]] + x[order[3]];
}

__attribute__((differentiable)) double fraction(const double *x)
{
  double grid[5], at = 0.6 * x[0];
  for (int i = 0; i < 5; i++)
    grid[i] = i * x[3];
  const double *ends = bsearch(&at, grid, 4, sizeof *grid, in_interval);
  return (at - ends[0]) / (ends[1] - ends[0]);
}

int main(void)
{
  double values[] = {3, 1, 2, 5, 4}, again[] = {3, 1, 2, 5, 4}, weights[] = {10, 20, 30, 40, 50};
  median(again, 5);
  int expected = comparisons;
  CHECK_CLOSE(median_adjoint(values, weights, 5, 1), 3);
  /* A sanitizer's qsort compares more often than the C library's. */
  CHECK(comparisons > expected && comparisons <= 2 * expected);
  CHECK(values[0] == 1 && weights[0] == 31 && weights[1] == 10 && weights[4] == 40);

  double x[] = {1.5, -0.7, 2.1, 0.4};
  CHECK_GRADIENT(stable, x);
  CHECK_GRADIENT(ranked, x);
  CHECK_GRADIENT(fraction, x);
  return 0;
}
