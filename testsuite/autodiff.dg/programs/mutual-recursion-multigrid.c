/* Two functions call each other, and each level passes its own local arrays down. */
/* { dg-do run } */

#include "check.h"

static void correct(double *u, const double *f, int n);

static void relax(double *u, const double *f, int n)
{
  double residual[17] = {0};
  for (int i = 1; i < n; i++)
    u[i] = (u[i - 1] + u[i + 1] + f[i]) / (2 + 0.1 * u[i] * u[i]);
  for (int i = 1; i < n; i++)
    residual[i] = f[i] + u[i - 1] - 2 * u[i] + u[i + 1];
  if (n > 2)
    correct(u, residual, n);
}

static void correct(double *u, const double *f, int n)
{
  double error[9] = {0}, coarse[9] = {0};
  for (int i = 1; i < n / 2; i++)
    coarse[i] = f[2 * i - 1] + 2 * f[2 * i] + f[2 * i + 1];
  relax(error, coarse, n / 2);
  relax(error, coarse, n / 2);
  for (int i = 1; i < n; i++)
    u[i] += (error[i / 2] + error[(i + 1) / 2]) / 2;
}

__attribute__((differentiable)) double midpoint(const double *x)
{
  double u[17] = {x[0]}, f[17];
  for (int i = 0; i <= 16; i++)
    f[i] = 0.02 * x[1] * sin(i * x[2]);
  relax(u, f, 16);
  return u[8] + u[3];
}

int main(void)
{
  double x[] = {0.5, 1.2, 0.3};
  CHECK_GRADIENT(midpoint, x);
  return 0;
}
