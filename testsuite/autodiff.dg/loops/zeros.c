/* The reverse of an update in place stores nothing, unless what it adds may be the element itself. */
/* { dg-do run } */
/* { dg-additional-options "-ffp-contract=off" } */
#include "kernel.h"

__attribute__((differentiable)) void scatter(double *restrict bins, const double *restrict x, const int *bin, int n)
{
  for (int i = 0; i < n; i++)
    bins[bin[i]] += x[i] * x[i];
}

KERNEL(pairs)
{
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j += 3) {
      double force = x[i] * x[j] / 8;
      y[i] += force;
      y[j] -= force;
    }
  return 0;
}

KERNEL(itself)
{
  for (int i = 0; i < n; i++)
    y[i * i % 7] += 0.25 * y[i % 5] * x[i];
  return 0;
}

int main(void)
{
  CHECK_KERNEL(pairs);
  CHECK_KERNEL(itself);

  double bins[2] = {0}, dbins[2] = {3, 5}, x[3] = {1, 2, 4}, dx[3] = {0};
  scatter_adjoint(bins, dbins, x, dx, (int[]){1, 0, 1}, 3);
  CHECK(bins[0] == 4 && bins[1] == 17 && dbins[0] == 3 && dbins[1] == 5);
  CHECK(dx[0] == 10 && dx[1] == 12 && dx[2] == 40);
}
