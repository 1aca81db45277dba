/* Integer arithmetic on the bits of an active value makes a new floating-point value. */
/* { dg-do compile } */

#include <stdint.h>
#include <string.h>

static double inverse_root(double square)
{
  uint64_t bits;
  double guess;
  memcpy(&bits, &square, sizeof bits);
  bits = UINT64_C(0x5fe6e80000000000) - (bits >> 1);
  memcpy(&guess, &bits, sizeof guess);
  return guess * (1.5 - 0.5 * square * guess * guess);
}

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double cosine(const double *x)
{
  double square = x[0] * x[0] + x[1] * x[1];
  return x[0] * inverse_root(square); /* { dg-message "note: " "the call on the way" } */
}

/* { dg-message "cannot differentiate through" "" { target *-*-* } 0 } */
