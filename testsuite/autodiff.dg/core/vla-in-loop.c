/* A variable-length array has a new size and a new life in each iteration. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double prefix_scores(const double *x)
{
  double score = 0;
  for (int n = 1; n <= 4; n++) {
    double weight[n], total = 0;
    for (int i = 0; i < n; i++)
      total += weight[i] = exp(x[i] - score);
    for (int i = 0; i < n; i++)
      score += weight[i] * weight[n - 1 - i] / total;
  }
  return score;
}

int main(void)
{
  double x[] = {0.2, -0.5, 1.1, 0.7};
  CHECK_GRADIENT(prefix_scores, x);
  return 0;
}
