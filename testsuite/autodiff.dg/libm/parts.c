/* Remainders, exponents and neighbours. */
/* { dg-do run } */

#include "libm.h"

/* There are no such forms. */
#define dremf128 remainderf128
#define nexttowardf128 nextafterf128
#define scalbf128 scalbnf128
#define significandf128 wide_significand

static Wide wide_significand(Wide x)
{
  return scalbnf128(x, -ilogbf128(x));
}

int exponent = -3, stored;

REAL(fmod, F(fmod)(x, y));
REAL(remainder, F(remainder)(x, y));
REAL(drem, F(drem)(x, y));
REAL(nextafter, F(nextafter)(x, y));
REAL(nexttoward, F(nexttoward)(x, y));
REAL(significand, F(significand)(x));
REAL(nextup, F(nextup)(x));
REAL(nextdown, F(nextdown)(x));
REAL(ldexp, F(ldexp)(x, exponent));
REAL(scalbn, F(scalbn)(x, exponent));
REAL(scalbln, F(scalbln)(x, exponent));
REAL(scalb, F(scalb)(x, exponent));
REAL(remquo, F(remquo)(x, y, &stored));
REAL(frexp, F(frexp)(x, &stored));
REAL(modf, F(modf)(x, &y) * y);

int main(void)
{
  SMOOTH(fmod, 7.25, 1.5);
  SMOOTH(fmod, -7.25, 2.5);
  SMOOTH(remainder, 7.25, 1.5);
  SMOOTH(remainder, -7.25, 2.5);
  SMOOTH(drem, 7.25, 1.5);
  SMOOTH(drem, -7.25, 2.5);
  SMOOTH(remquo, 7.25, 1.5);
  SMOOTH(remquo, -7.25, 2.5);
  SMOOTH(nextafter, 1.25, 3);
  SMOOTH(nexttoward, 1.25, 3);
  SMOOTH(significand, -5.25);
  SMOOTH(nextup, -5.25);
  SMOOTH(nextdown, -5.25);
  SMOOTH(ldexp, -5.25);
  SMOOTH(scalbn, -5.25);
  SMOOTH(scalbln, -5.25);
  SMOOTH(scalb, -5.25);
  SMOOTH(frexp, -5.25);
  SMOOTH(modf, -5.25);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    /* The quotient is just below 3. */
    BY_Y(form, fmod, -2, 3 - 2 * form->epsilon, 1);
    BY_X(form, fmod, 1, 3, 0.5 * form->large);
    BY_Y(form, fmod, 0, 3, 0.5 * form->large);
  }
  return failures != 0;
}
