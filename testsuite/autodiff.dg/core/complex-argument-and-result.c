/* A complex value is a pair of reals, so the adjoint multiplies by the conjugate slope. */
/* { dg-do run } */

#include <complex.h>
#include "check.h"

__attribute__((differentiable)) double complex cube(double complex z)
{
  return z * z * z;
}

int main(void)
{
  /* At 1 + 2i the cube is -11 - 2i and its slope is -9 + 12i.  */
  double complex z = 1 + 2 * I, dresult;
  double complex value = cube_tangent(z, I, &dresult);
  CHECK_CLOSE(creal(value), -11);
  CHECK_CLOSE(cimag(value), -2);
  CHECK_CLOSE(creal(dresult), -12);
  CHECK_CLOSE(cimag(dresult), -9);

  double complex dz = 0;
  cube_adjoint(z, &dz, 2 + I);
  CHECK_CLOSE(creal(dz), 2 * -9 + 12);
  CHECK_CLOSE(cimag(dz), 2 * -12 - 9);
  return 0;
}
