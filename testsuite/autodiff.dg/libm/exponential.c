/* Roots, exponentials and logarithms. */
/* { dg-do run } */

#include "libm.h"

REAL(sqrt, F(sqrt)(x));
REAL(cbrt, F(cbrt)(x));
REAL(exp, F(exp)(x));
REAL(exp2, F(exp2)(x));
REAL(exp10, F(exp10)(x));
REAL(expm1, F(expm1)(x));
REAL(log, F(log)(x));
REAL(log2, F(log2)(x));
REAL(log10, F(log10)(x));
REAL(log1p, F(log1p)(x));

int main(void)
{
  SMOOTH(sqrt, 2.75);
  SMOOTH(log, 2.75);
  SMOOTH(log2, 2.75);
  SMOOTH(log10, 2.75);
  SMOOTH(log1p, 2.75);
  SMOOTH(cbrt, 0.625);
  SMOOTH(cbrt, -2.5);
  SMOOTH(exp, 0.625);
  SMOOTH(exp, -2.5);
  SMOOTH(exp2, 0.625);
  SMOOTH(exp2, -2.5);
  SMOOTH(exp10, 0.625);
  SMOOTH(exp10, -2.5);
  SMOOTH(expm1, 0.625);
  SMOOTH(expm1, -2.5);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    BY_X(form, expm1, expf128(-50), -50);
    BY_X(form, log1p, 1, 1 / form->large);
    /* An infinite partial adds nothing along a direction that leaves its operand alone. */
    BY_X(form, sqrt, INFINITY, 0);
    BY_Y(form, sqrt, 0, 0);
    BY_Y(form, cbrt, 0, 0);
    BY_Y(form, log, 0, 0);
    BY_Y(form, exp, 0, 20000);
  }
  return failures != 0;
}
