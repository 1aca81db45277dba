/* Partials are differentiated in their turn, on each side of the choices that they make. */
/* { dg-do run } */

#include "check.h"

#define CASE(name, expression)                                                                                         \
  __attribute__((differentiable)) double name##_value(double x, double y)                                              \
  {                                                                                                                    \
    return expression;                                                                                                 \
  }                                                                                                                    \
  __attribute__((differentiable)) double name##_slope(const double *point)                                             \
  {                                                                                                                    \
    double slope;                                                                                                      \
    name##_value_tangent(point[0], 1, point[1], 0.5, &slope);                                                          \
    return slope;                                                                                                      \
  }

#define CHECK_AT(name, x, y)                                                                                           \
  do {                                                                                                                 \
    double point[] = {x, y};                                                                                           \
    CHECK_GRADIENT(name##_slope, point);                                                                               \
  } while (0)

CASE(pow, pow(x, y))
CASE(atan2, atan2(x, y) + hypot(x, y))
CASE(hyperbolic, sinh(x) * asinh(y) + expm1(x))
CASE(gamma, lgamma(x) + tgamma(y))
CASE(bessel, j1(x) + jn(2, y))

int main(void)
{
  CHECK_AT(pow, 1.5, 2.5);
  CHECK_AT(pow, 1.5, 0);
  CHECK_AT(pow, 1, 1);
  CHECK_AT(atan2, 0, 1.5);
  CHECK_AT(hyperbolic, 0, 0);
  CHECK_AT(hyperbolic, -2, 3);
  CHECK_AT(gamma, 1.4616321449683623, 3.5);
  CHECK_AT(gamma, -2.5, -0.75);
  CHECK_AT(bessel, 0, 0);
  CHECK_AT(bessel, 2.5, -3);
  return 0;
}
