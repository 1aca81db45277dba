/* A simulation gets its forces from an adjoint, and is itself differentiated in both modes. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double potential(const double *position, int n, double stiffness)
{
  double energy = 0;
  for (int i = 1; i < n; i++) {
    double stretch = position[i] - position[i - 1] - 1;
    energy += stiffness * (1 - cos(stretch));
  }
  return energy;
}

__attribute__((differentiable)) double simulate(const double *x)
{
  double position[] = {x[0], x[1], x[2]}, speed[3] = {0}, energy = 0;
  for (int step = 0; step < 4; step++) {
    double force[3] = {0};
    energy += potential_adjoint(position, force, 3, x[3], NULL, -1);
    for (int i = 0; i < 3; i++) {
      speed[i] += 0.2 * force[i];
      position[i] += 0.2 * speed[i];
    }
  }
  return energy + position[1];
}

int main(void)
{
  double x[] = {0.1, 1.4, 1.9, 2.5};
  CHECK_GRADIENT(simulate, x);
  return 0;
}
