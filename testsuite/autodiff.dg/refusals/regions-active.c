/* Each form of coroutine-like region, with an active value in it or across it. */
/* { dg-do compile } */
/* { dg-prune-output "is not differentiable" } */

#include <math.h>
#include <setjmp.h>
#include <ucontext.h>

jmp_buf escape;
static sigjmp_buf masked;
void *words[5];
extern int parse(void);
extern int mark(void) __attribute__((returns_twice));

__attribute__((differentiable)) double merely_live(double x)
{
  double kept = sin(x);
  volatile int n = 0;
  if (!setjmp(escape)) /* { dg-message "through 'setjmp': 'kept' is active across it; return a status" } */
    n = parse();       /* { dg-message "the region reaches to here" } */
  return kept * n;
}

__attribute__((differentiable)) double live_in_memory(const double *x)
{
  volatile double kept = x[0] * x[1];
  if (!_setjmp(escape)) /* { dg-message "through 'setjmp': 'kept' is active across it" } */
    _longjmp(escape, 1);
  return kept;
}

static void check(double value)
{
  if (value > 10)
    siglongjmp(masked, 1);
}

__attribute__((differentiable)) double handled(const double *x, int n)
{
  if (sigsetjmp(masked, 1)) /* { dg-message "through 'sigsetjmp': 'sum' is active across it" } */
    return 0;
  double sum = 0;
  for (int i = 0; i < n; i++)
    check(sum += x[i]); /* { dg-message "the region reaches to here" } */
  return sum;
}

__attribute__((differentiable)) void writes_output(const double *x, double *y)
{
  if (__builtin_setjmp(words)) /* { dg-message "through '__builtin_setjmp': 'y' is active across it" } */
    return;
  y[0] = x[0] * x[0];
  parse();
}

__attribute__((differentiable)) double users_own(const double *x)
{
  volatile double product = 1;
  mark(); /* { dg-message "through 'mark': 'product' is active across it" } */
  product *= x[parse()];
  parse();
  return product;
}

extern ucontext_t here, there;

__attribute__((differentiable)) double switched(const double *x)
{
  double total = 0;
  for (int i = 0; i < 3; i++) {
    swapcontext(&here, &there); /* { dg-message "through 'swapcontext': 'total' is active across it" } */
    total += x[i];
  }
  return total;
}

__attribute__((differentiable)) double resumed(const double *x)
{
  volatile double power = 1;
  getcontext(&here); /* { dg-message "the region reaches to here" } */
  power *= x[0];
  if (power < 10)
    setcontext(&here); /* { dg-message "through 'setcontext': 'power' is active across it" } */
  return power;
}

__attribute__((differentiable)) double left(const double *x)
{
  __label__ out;
  void leave(int n)
  {
    if (n)
      goto out; /* { dg-message "through a nonlocal 'goto': 'square' is active across it" } */
  }
  double square = x[0] * x[0];
  leave(parse());
  square *= 2;
out:
  return square;
}

/* The array would end with the region's frame. */
__attribute__((differentiable)) double sized(const double *x)
{
  if (setjmp(escape)) /* { dg-message "through 'setjmp'" } */
    return 0;
  int order[parse()];
  order[0] = parse();
  return x[order[0]];
}
