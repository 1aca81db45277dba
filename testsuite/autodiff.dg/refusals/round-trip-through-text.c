/* An active value is printed to a buffer and parsed again. */
/* { dg-do compile } */
/* { dg-message "cannot differentiate through" "" { target *-*-* } 0 } */

#include <stdio.h>
#include <stdlib.h>

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double reparsed(const double *x)
{
  char text[32];
  snprintf(text, sizeof text, "%.17g", x[0] * x[1]);
  return strtod(text, NULL) * x[0];
}
