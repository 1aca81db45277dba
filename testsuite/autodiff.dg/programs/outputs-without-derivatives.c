/* Active values are stored where no derivative is wanted: behind a null shadow, in an unlisted context, and by a
   function that is marked no_derivative. */
/* { dg-do run } */

#include "check.h"

/* The forces are read back, but only to be stored there again. */
__attribute__((differentiable)) void pair_energy(const double *x, double *energy, double *forces, int count)
{
  *energy = 0;
  for (int i = 0; i < count; i++)
    forces[i] = 0;
  for (int i = 0; i < count; i++)
    for (int j = 0; j < i; j++) {
      double distance = x[i] - x[j];
      *energy += distance * distance;
      forces[i] -= 2 * distance;
      forces[j] += 2 * distance;
    }
}

static void check_null_shadow(void)
{
  double x[] = {3, 1, 2}, gradient[3] = {0}, forces[3], energy, denergy = 1;
  pair_energy_adjoint(x, gradient, &energy, &denergy, forces, NULL, 3);
  CHECK_CLOSE(gradient[0], 6);
  for (int i = 0; i < 3; i++)
    CHECK_CLOSE(gradient[i], -forces[i]);
  pair_energy_tangent(x, (double[]){0, 1, 0}, &energy, &denergy, forces, NULL, 3);
  CHECK_CLOSE(denergy, -6);
}

struct fit {
  int count;
  const double *observed;
  double *residuals;
  void (*monitor)(double cost);
};

static int reports;

static void report(double cost)
{
  reports += cost > 0;
}

__attribute__((differentiable)) double misfit(double level, void *context)
{
  struct fit *fit = context;
  double sum = 0;
  for (int i = 0; i < fit->count; i++) {
    double residual = level - fit->observed[i];
    fit->residuals[i] = residual;
    sum += residual * residual;
  }
  fit->monitor(sum);
  return sum;
}

static void check_unlisted_context(void)
{
  double observed[] = {1, 2}, residuals[2], slope = 0;
  struct fit fit = {2, observed, residuals, report};
  CHECK_CLOSE(misfit_adjoint(3, &slope, &fit, 1), 5);
  CHECK_CLOSE(slope, 6);
  CHECK_CLOSE(residuals[0], 2);
  CHECK(reports == 1);
}

__attribute__((no_derivative)) static void detach(double *out, const double *in)
{
  *out = *in;
}

__attribute__((differentiable)) double half_frozen_square(double x)
{
  double frozen;
  detach(&frozen, &x);
  return x * frozen;
}

static void check_no_derivative(void)
{
  double tangent, adjoint = 0;
  CHECK_CLOSE(half_frozen_square_tangent(3, 1, &tangent), 9);
  CHECK_CLOSE(tangent, 3);
  CHECK_CLOSE(half_frozen_square_adjoint(3, &adjoint, 1), 9);
  CHECK_CLOSE(adjoint, 3);
}

int main(void)
{
  check_null_shadow();
  check_unlisted_context();
  check_no_derivative();
  return 0;
}
