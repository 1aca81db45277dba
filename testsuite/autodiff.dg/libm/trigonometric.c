/* Trigonometric and hyperbolic functions, and their inverses. */
/* { dg-do run } */

#include "libm.h"

REAL(sin, F(sin)(x));
REAL(cos, F(cos)(x));
REAL(tan, F(tan)(x));
REAL(asin, F(asin)(x));
REAL(acos, F(acos)(x));
REAL(atan, F(atan)(x));
REAL(sinh, F(sinh)(x));
REAL(cosh, F(cosh)(x));
REAL(tanh, F(tanh)(x));
REAL(asinh, F(asinh)(x));
REAL(acosh, F(acosh)(x));
REAL(atanh, F(atanh)(x));
REAL(atan2, F(atan2)(x, y));
REAL(sincos, (F(sincos)(x, &y, &z), out[1] = z, y));
/* GCC makes one call of these two. */
REAL(sin_and_cos, F(sin)(x) * F(cos)(x));

int main(void)
{
  SMOOTH(sin, -2.25);
  SMOOTH(cos, -2.25);
  SMOOTH(tan, -2.25);
  SMOOTH(atan, -2.25);
  SMOOTH(sinh, -2.25);
  SMOOTH(cosh, -2.25);
  SMOOTH(tanh, -2.25);
  SMOOTH(asinh, -2.25);
  SMOOTH(sincos, -2.25);
  SMOOTH(sin_and_cos, -2.25);
  SMOOTH(asin, -0.625);
  SMOOTH(acos, -0.625);
  SMOOTH(atanh, -0.625);
  SMOOTH(acosh, 1.75);
  SMOOTH(atan2, 0.75, 1.5);
  SMOOTH(atan2, -1.25, -0.5);
  SMOOTH(atan2, 2, 0);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    Wide large = form->large, epsilon = form->epsilon;
    BY_X(form, acos, -1 / sqrtf128(epsilon * (2 - epsilon)), 1 - epsilon);
    BY_X(form, acosh, 1 / sqrtf128(epsilon * (2 + epsilon)), 1 + epsilon);
    BY_X(form, atanh, 1 / (epsilon * (2 - epsilon)), 1 - epsilon);
    BY_X(form, asinh, 1 / large, -large);
    BY_X(form, acosh, 1 / large, large);
    BY_X(form, sinh, coshf128(80), -80);
    BY_X(form, atan2, 0.5 / large, large, large);
    BY_Y(form, atan2, -0.5 * large, 1 / large, 1 / large);
    BY_X(form, acos, -INFINITY, 1);
    BY_Y(form, acos, 0, 1);
    PARTIAL(form, atan2, 0, 2, 0, 0, 0);
  }
  return failures != 0;
}
