/* The error, gamma and Bessel functions. */
/* { dg-do run } */

#include "libm.h"

/* There is no such form. */
#define gammaf128 lgammaf128

int order, sign;

REAL(erf, F(erf)(x));
REAL(erfc, F(erfc)(x));
REAL(tgamma, F(tgamma)(x));
REAL(lgamma, F(lgamma)(x));
REAL(gamma, F(gamma)(x));
REAL(j0, F(j0)(x));
REAL(j1, F(j1)(x));
REAL(y0, F(y0)(x));
REAL(y1, F(y1)(x));
REAL(lgamma_r, FORMS(lgammaf_r, lgamma_r, lgammal_r, lgammaf128_r)(x, &sign));
REAL(jn, F(jn)(order, x));
REAL(yn, F(yn)(order, x));

int main(void)
{
  SMOOTH(erf, -0.75);
  SMOOTH(erf, 2.5);
  SMOOTH(erfc, -0.75);
  SMOOTH(erfc, 2.5);
  SMOOTH(tgamma, 0.25);
  SMOOTH(tgamma, 6.5);
  SMOOTH(tgamma, -2.375);
  SMOOTH(lgamma, 0.25);
  SMOOTH(lgamma, 6.5);
  SMOOTH(lgamma, -2.375);
  SMOOTH(lgamma, 140.5);
  SMOOTH(lgamma, -1000.25);
  SMOOTH(gamma, 2.5);
  SMOOTH(gamma, -0.75);
  SMOOTH(lgamma_r, 2.5);
  SMOOTH(lgamma_r, -0.75);
  SMOOTH(j0, 0);
  SMOOTH(j0, 0.5);
  SMOOTH(j0, -3.25);
  SMOOTH(j1, 0);
  SMOOTH(j1, 0.5);
  SMOOTH(j1, -3.25);
  SMOOTH(y0, 0.5);
  SMOOTH(y0, 7.25);
  SMOOTH(y1, 0.5);
  SMOOTH(y1, 7.25);
  for (order = -2; order <= 3; order++) {
    SMOOTH(jn, 0);
    SMOOTH(jn, -0.5);
    SMOOTH(jn, 4.25);
    SMOOTH(yn, 2.5);
  }

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    const Wide euler = 0.577215664901532860606512090082402431f128;
    BY_X(form, lgamma, -euler, 1);
    BY_X(form, lgamma, (Wide)8 / 3 - euler - 2 * logf128(2), -1.5);
    BY_X(form, lgamma, logf128(form->large), form->large);
    BY_X(form, lgamma, -form->large, 1 / form->large);
    /* The float that is nearest to the minimum, where the usual series for digamma cancels. */
    BY_X(form, lgamma, -0.00000001203605254910666948787823633017342346f128, 0x1.762d86p+0);
    BY_X(form, erfc, -2 / sqrtf128(acosf128(-1)) * expf128(-64), 8);
  }
  return failures != 0;
}
