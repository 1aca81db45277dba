/* Wherever the attribute and the user's prototypes are, nothing draws a warning. */
/* { dg-do run } */
/* { dg-additional-options "-Wall -Wextra -Wpedantic -Wshadow -Wmissing-prototypes -Wredundant-decls -Werror" } */
/* { dg-additional-runs "debug lto collect" } */

#include "check.h"

double cube_tangent(double x, double dx, double *dresult);
__attribute__((differentiable)) double cube(double);
double cube_adjoint(double x, double *dx, double seed);

double cube(double x)
{
  return x * x * x;
}

static double square(double x);
__attribute__((differentiable)) double square(double x)
{
  _Static_assert(sizeof square_tangent(x, x, &x) == sizeof x, "the body sees the derivatives");
  return x * x;
}
static double square_tangent(double x, double dx, double *dresult);

struct pair {
  double first, second;
};
__attribute__((differentiable)) static double unused(const struct pair *pair, const double *const *rows)
{
  return pair->first * rows[0][0];
}

__attribute__((differentiable)) static double corner(int n, const double a[n][n])
{
  return a[n - 1][n - 1] * a[0][0];
}
static double corner_adjoint(int n, const double a[n][n], double da[n][n], double seed);

__attribute__((differentiable)) static double cell(int n, double (*a)[n][n])
{
  return 2 * a[0][1][0];
}

int main(void)
{
  double dx = 0, dresult = 0;
  CHECK_CLOSE(cube_adjoint(2, &dx, 1), 8);
  CHECK_CLOSE(dx, 12);
  CHECK_CLOSE(square_tangent(3, 1, &dresult), 9);
  CHECK_CLOSE(dresult, 6);

  const double a[2][2] = {{2, 0}, {0, 5}};
  double da[2][2] = {{0}}, b[2][2] = {{1, 2}, {3, 4}};
  CHECK_CLOSE(corner_adjoint(2, a, da, 1), 10);
  CHECK_CLOSE(da[0][0], 5);
  CHECK_CLOSE(da[1][1], 2);
  CHECK_CLOSE(cell_adjoint(2, &b, &da, 1), 6);
  CHECK_CLOSE(da[1][0], 2);
  return 0;
}
