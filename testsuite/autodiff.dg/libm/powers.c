/* pow and powi, with constant and varying exponents, and at bases that are not positive. */
/* { dg-do run } */

#include "libm.h"

/* There is no such form. */
#define __builtin_powif128 powf128

int whole;

REAL(pow, F(pow)(x, y));
REAL(zeroth, F(pow)(x, 0));
REAL(first, F(pow)(x, 1));
REAL(square, F(pow)(x, 2));
REAL(cube, F(pow)(x, 3));
REAL(fourth, F(pow)(x, 4));
REAL(fifth, F(pow)(x, 5));
REAL(inverse, F(pow)(x, -1));
REAL(root, F(pow)(x, 0.5));
REAL(constant_base, F(pow)(3, x));
REAL(powi, F(__builtin_powi)(x, whole));
REAL(powi_cube, F(__builtin_powi)(x, 3));

int main(void)
{
  SMOOTH(pow, 1.75, -2.5);
  SMOOTH(pow, 0.75, 0);
  SMOOTH(zeroth, -1.5);
  SMOOTH(zeroth, 0);
  SMOOTH(first, -1.5);
  SMOOTH(first, 0);
  SMOOTH(square, -1.5);
  SMOOTH(square, 0);
  SMOOTH(cube, -1.5);
  SMOOTH(cube, 0);
  SMOOTH(fourth, -1.5);
  SMOOTH(fourth, 0);
  SMOOTH(fifth, -1.5);
  SMOOTH(fifth, 0);
  SMOOTH(powi_cube, -1.5);
  SMOOTH(powi_cube, 0);
  SMOOTH(inverse, -1.5);
  SMOOTH(constant_base, -1.5);
  SMOOTH(root, 2.5);
  for (whole = -2; whole <= 3; whole++)
    SMOOTH(powi, -1.5);
  for (whole = 0; whole <= 3; whole++)
    SMOOTH(powi, 0);

  for (const Form *form = forms; form < forms + FORM_COUNT; form++) {
    BY_X(form, pow, 0, 0, 0);
    BY_X(form, pow, 1, 0, 1);
    BY_X(form, pow, 0, 0, 2);
    BY_X(form, pow, INFINITY, 0, 0.5);
    BY_Y(form, pow, 0, 0, 2);
    BY_Y(form, pow, 0, 0, 0.5);
    BY_X(form, pow, 12, -2, 3);
    BY_X(form, pow, 0.25, -2, -2);
    BY_X(form, pow, 0, -2, 0);
    /* The result underflows or overflows, and the partial does not. */
    BY_X(form, pow, 2 / form->large, 1 / form->large, 2);
    BY_X(form, pow, 2 * form->large, form->large, 2);
  }
  return failures != 0;
}
