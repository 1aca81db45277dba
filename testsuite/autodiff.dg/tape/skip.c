/* Of a search for the least or the greatest, only the winning iteration is reversed. */
/* { dg-do run } */
/* { dg-additional-options "-fopt-info-optimized" } */
/* { dg-prune-output "optimized:" } */

#include "check.h"

int count;

__attribute__((differentiable)) double nearest(const double *x)
{
  double best = x[5] * x[5] + 1;
  for (int i = 0; i < count; i++) { /* { dg-message "wins this search" } */
    double distance = 0;
    for (int k = 0; k < count; k++)
      distance += fabs(x[i] - 0.9 * x[k] + 0.01);
    if (distance < best)
      best = distance;
  }
  return sin(best);
}

__attribute__((differentiable)) double greatest_of_some(const double *x)
{
  double best = x[1];
  for (int i = count - 1; i >= 0; i--) /* { dg-message "wins this search" } */
    if (i % 3 && x[i] < 1) {
      double score = exp(x[i]) * x[0];
      best = score <= best ? best : score;
    }
  return best * best;
}

__attribute__((differentiable)) double builds_on_the_best(const double *x)
{
  double best = x[5];
  for (int i = 0; i < count; i++) /* { dg-bogus "wins this search" } */
    if (x[i] > best)
      best = x[i] + 0.1 * best;
  return best;
}

__attribute__((differentiable)) double two_best(const double *x)
{
  double best = -2, second = -3;
  for (int i = 0; i < count; i++) /* { dg-bogus "wins this search" } */
    if (x[i] > best)
      second = best, best = x[i];
  return best * second;
}

int main(void)
{
  double x[] = {0.3, -0.7, 0.45, 1.2, 0.1, -0.25};
  for (count = 0; count <= 6; count++) {
    CHECK_GRADIENT(nearest, x);
    CHECK_GRADIENT(greatest_of_some, x);
    CHECK_GRADIENT(builds_on_the_best, x);
    CHECK_GRADIENT(two_best, x);
  }
  return 0;
}
