/* The Thomas algorithm counts down with size_t, and ends when the counter wraps. */
/* { dg-do run } */

#include "check.h"

static void solve(size_t n, const double *lower, double *diagonal, const double *upper, double *right)
{
  for (size_t i = 1; i < n; i++) {
    double factor = lower[i] / diagonal[i - 1];
    diagonal[i] -= factor * upper[i - 1];
    right[i] -= factor * right[i - 1];
  }
  right[n - 1] /= diagonal[n - 1];
  for (size_t i = n - 2; i != (size_t)-1; i--)
    right[i] = (right[i] - upper[i] * right[i + 1]) / diagonal[i];
}

__attribute__((differentiable)) double deflection(const double *x)
{
  double sum = 0;
  for (unsigned n = 4; n > 0; n--) {
    double diagonal[4], right[4];
    for (unsigned i = n; i--;) {
      diagonal[i] = 4 + x[i];
      right[i] = x[i] * x[3 - i];
    }
    solve(n, x, diagonal, x + 1, right);
    sum += right[0];
  }
  return sum;
}

int main(void)
{
  double x[] = {0.6, -0.9, 1.3, 0.4};
  CHECK_GRADIENT(deflection, x);
  return 0;
}
