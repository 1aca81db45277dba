/* One pointer reaches a constant table on some iterations and active data on others. */
/* { dg-do run } */

#include "check.h"

static const double defaults[] = {0.5, 1.5};

static double spring(const double *p, double stretch)
{
  return p[0] * (stretch - p[1]) * (stretch - p[1]);
}

__attribute__((differentiable)) double chain_energy(const double *x)
{
  double energy = 0;
  for (int i = 2; i < 5; i++) {
    const double *parameters = x[i] > 1 ? x : defaults;
    energy += spring(parameters, x[i]);
  }
  return energy;
}

int main(void)
{
  double x[] = {2, 0.8, 1.4, 0.6, 1.9};
  CHECK_GRADIENT(chain_energy, x);
  return 0;
}
