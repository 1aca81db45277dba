/* Inner bounds depend on outer counters, in a Cholesky factorization done in place. */
/* { dg-do run } */

#include "check.h"

enum { N = 3 };

__attribute__((differentiable)) double log_determinant(const double *x)
{
  double a[N][N], sum = 0;
  for (int i = 0, next = 0; i < N; i++)
    for (int j = 0; j <= i; j++)
      a[i][j] = x[next++];
  for (int i = 0; i < N; i++) {
    for (int j = 0; j <= i; j++) {
      for (int k = 0; k < j; k++)
        a[i][j] -= a[i][k] * a[j][k];
      a[i][j] = i == j ? sqrt(a[i][j]) : a[i][j] / a[j][j];
    }
    sum += 2 * log(a[i][i]);
  }
  return sum;
}

int main(void)
{
  double x[] = {4, 1, 3, -0.5, 0.7, 2};
  CHECK_GRADIENT(log_determinant, x);
  return 0;
}
