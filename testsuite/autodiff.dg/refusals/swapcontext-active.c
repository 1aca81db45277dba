/* Active values go to a coroutine and come back. */
/* { dg-do compile } */

#include <ucontext.h>
#include <stdio.h>
#include <stdlib.h>

static ucontext_t caller, worker;
static double slot;

static void square_forever(void)
{
  for (;;) {
    slot *= slot;
    swapcontext(&worker, &caller);
  }
}

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double sum_of_squares(const double *x)
{
  double acc = 0;
  for (int i = 0; i < 3; i++) {
    slot = x[i];
    swapcontext(&caller, &worker); /* { dg-message "cannot differentiate through" } */
    acc += slot;
  }
  return acc;
}
