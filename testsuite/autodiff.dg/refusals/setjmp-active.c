/* An active value changes between setjmp and the longjmp back to it. */
/* { dg-do compile } */

#include <setjmp.h>

static jmp_buf retry;

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double shrink(const double *x)
{
  volatile double step = x[0];
  setjmp(retry); /* { dg-message "cannot differentiate through" } */
  step = step * x[1];
  if (step > 1)
    longjmp(retry, 1);
  return step;
}
