/* C23's maxima and minima. */
/* { dg-do run } */
/* { dg-require-function fmaximum } */

#include "libm.h"

REAL(fmaximum, F(fmaximum)(x, y));
REAL(fminimum, F(fminimum)(x, y));
REAL(fmaximum_num, F(fmaximum_num)(x, y));
REAL(fminimum_num, F(fminimum_num)(x, y));
REAL(fmaximum_mag, F(fmaximum_mag)(x, y));
REAL(fminimum_mag, F(fminimum_mag)(x, y));
REAL(fmaximum_mag_num, F(fmaximum_mag_num)(x, y));
REAL(fminimum_mag_num, F(fminimum_mag_num)(x, y));

int main(void)
{
  SMOOTH(fmaximum, 1.5, -2.25);
  SMOOTH(fminimum, 1.5, -2.25);
  SMOOTH(fmaximum_num, 1.5, -2.25);
  SMOOTH(fminimum_num, 1.5, -2.25);
  SMOOTH(fmaximum_mag, 1.5, -2.25);
  SMOOTH(fminimum_mag, 1.5, -2.25);
  SMOOTH(fmaximum_mag_num, 1.5, -2.25);
  SMOOTH(fminimum_mag_num, 1.5, -2.25);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    BY_X(form, fmaximum, 0.5, 2, 2);
    BY_X(form, fminimum, 0.5, 2, 2);
    BY_X(form, fmaximum_num, 0.5, 2, 2);
    BY_X(form, fminimum_num, 0.5, 2, 2);
    BY_X(form, fmaximum_mag, 0.5, 2, 2);
    BY_X(form, fminimum_mag, 0.5, 2, 2);
    BY_X(form, fmaximum_mag_num, 0.5, 2, 2);
    BY_X(form, fminimum_mag_num, 0.5, 2, 2);
    BY_Y(form, fmaximum_num, 1, NAN, 2);
  }
  return failures != 0;
}
