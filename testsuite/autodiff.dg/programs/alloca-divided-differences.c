/* Each row of a table comes from alloca in a loop, and all rows live until the function returns. */
/* { dg-do run } */

#include <alloca.h>
#include "check.h"

static double interpolate(const double *node, const double *value, int n, double at)
{
  const double **row = alloca(n * sizeof *row);
  row[0] = value;
  for (int order = 1; order < n; order++) {
    double *next = alloca((n - order) * sizeof *next);
    for (int i = 0; i < n - order; i++)
      next[i] = (row[order - 1][i + 1] - row[order - 1][i]) / (node[i + order] - node[i]);
    row[order] = next;
  }
  double sum = 0;
  for (int order = n; order-- > 0;)
    sum = sum * (at - node[order]) + row[order][0];
  return sum;
}

__attribute__((differentiable)) double estimate(const double *x)
{
  return interpolate(x, x + 4, 4, x[8]) * interpolate(x + 1, x + 5, 3, x[8]);
}

int main(void)
{
  double x[] = {0, 0.9, 2.1, 3, 1, -0.5, 0.7, 2, 1.4};
  CHECK_GRADIENT(estimate, x);
  return 0;
}
