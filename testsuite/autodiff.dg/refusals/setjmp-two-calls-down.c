/* The refusal names the function, each call on the way down, and the setjmp. */
/* { dg-do compile } */

#include <setjmp.h>

static jmp_buf overflow;

static double guarded_growth(double rate)
{
  volatile double value = rate;
  if (setjmp(overflow)) /* { dg-message "cannot differentiate through" } */
    return value;
  for (;;) {
    value = value * rate;
    if (value > 10)
      longjmp(overflow, 1);
  }
}

static double stage(double a, double b)
{
  return guarded_growth(a + b); /* { dg-message "note: " "the call on the way" } */
}

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double model(const double *x)
{
  return x[0] * stage(x[0], x[1]); /* { dg-message "note: " "the call on the way" } */
}
