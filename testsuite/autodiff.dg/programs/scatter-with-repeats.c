/* Charges are scattered to a mesh through indices that repeat, in a buffer that is reused afterwards. */
/* { dg-do run } */

#include "check.h"

static void locate(const double *position, int n, int *cell)
{
  for (int i = 0; i < n; i++)
    cell[i] = (int)floor(position[i]) & 3;
}

__attribute__((differentiable)) double field_energy(const double *x)
{
  double position[5], mesh[4] = {0}, energy = 0;
  int cell[5];
  for (int i = 0; i < 5; i++)
    position[i] = x[i];
  for (int step = 0; step < 3; step++) {
    locate(position, 5, cell);
    for (int i = 0; i < 5; i++) {
      double fraction = position[i] - floor(position[i]);
      mesh[cell[i]] += 1 - fraction;
      mesh[(cell[i] + 1) & 3] += fraction;
    }
    for (int i = 0; i < 5; i++)
      position[i] += 0.11 * mesh[cell[i]];
  }
  for (int i = 0; i < 4; i++)
    energy += mesh[i] * mesh[i];
  return energy;
}

int main(void)
{
  double x[] = {0.31, 0.77, 2.45, -0.62, 3.18};
  CHECK_GRADIENT(field_energy, x);
  return 0;
}
