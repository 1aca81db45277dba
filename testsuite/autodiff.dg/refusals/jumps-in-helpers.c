/* A helper with a setjmp lets other code work on an active value before the jump comes back. */
/* { dg-do compile } */

#include <setjmp.h>

/* A jump to a buffer that this call did not fill is a switch to another coroutine. */
static jmp_buf caller, worker;
static double slot;

void square_forever(void)
{
  for (;;) {
    if (!_setjmp(worker))
      _longjmp(caller, 1);
    slot *= slot;
  }
}

static void resume(void)
{
  if (!_setjmp(caller)) /* { dg-message "'setjmp': '.*' is active across it; run the coroutine" } */
    _longjmp(worker, 1);
}

__attribute__((differentiable)) double switched(const double *x) /* { dg-error "not differentiable" } */
{
  slot = x[0];
  resume(); /* { dg-message "in this call of 'resume'" } */
  return slot * x[1];
}

/* A function that never returns may still store a result, and jump back. */
static jmp_buf done;
double result;
_Noreturn void finish(double value, jmp_buf target);

static void run(double value)
{
  if (!setjmp(done))     /* { dg-message "'setjmp': 'result' is active across it; return a status" } */
    finish(value, done); /* { dg-message "the region reaches to here" } */
}

__attribute__((differentiable)) double thrown(const double *x) /* { dg-error "not differentiable" } */
{
  run(x[0]); /* { dg-message "in this call of 'run'" } */
  return result * x[1];
}
