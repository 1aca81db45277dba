/* A compensated sum would change if anything were reordered. Both modes give its result and memory bit for bit. */
/* { dg-do run } */
/* { dg-additional-options "-ffp-contract=off" } */

#include <string.h>
#include "check.h"

enum { N = 101 };

__attribute__((differentiable)) double compensated_sum(const double *x, double *partial, int n)
{
  double sum = 0, lost = 0;
  for (int i = 0; i < n; i++) {
    double term = x[i] / 3 * exp(x[i] / 7) + (float)x[i] - lost, next = sum + term;
    lost = (next - sum) - term;
    partial[i] = sum = next;
  }
  return lost * 1e15 + sum / 10;
}

int main(void)
{
  double x[N], dx[N], want[N], partial[N], dpartial[N], slope;
  for (int i = 0; i < N; i++)
    x[i] = 40 * sin(i * i), dx[i] = 1;
  double value = compensated_sum(x, want, N);

  CHECK(compensated_sum_tangent(x, dx, partial, dpartial, N, &slope) == value);
  CHECK(memcmp(partial, want, sizeof want) == 0);
  memset(partial, 0, sizeof partial);
  CHECK(compensated_sum_adjoint(x, dx, partial, dpartial, N, 1) == value);
  CHECK(memcmp(partial, want, sizeof want) == 0);
  return 0;
}
