/* Both derivatives of an adjoint whose reverse sweep reads a block that the primal frees. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double energy(const double *x)
{
  double *terms = NULL, value = 1;
  for (int i = 0; i < 9; i++) {
    terms = realloc(terms, (i + 1) * sizeof *terms);
    terms[i] = x[i % 4] * x[0];
  }
  for (int i = 0; i < 9; i++)
    value = sin(value * terms[i] + 1);
  free(terms);
  return value;
}

__attribute__((differentiable)) double forces(const double *x)
{
  double gradient[4] = {0};
  energy_adjoint(x, gradient, 1);
  return gradient[0] * gradient[1];
}

int main(void)
{
  double x[] = {1.5, -0.7, 2.1, 0.4};
  CHECK_GRADIENT(forces, x);
  return 0;
}
