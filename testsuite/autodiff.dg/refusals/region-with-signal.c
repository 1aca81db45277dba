/* A signal's handler may jump from anywhere, so the region lasts to the end of the function. */
/* { dg-do compile } */

#include <setjmp.h>
#include <signal.h>

static sigjmp_buf timeout;

static void on_alarm(int number)
{
  siglongjmp(timeout, number);
}

/* { dg-error "is not differentiable" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double limited(const double *x, long n)
{
  signal(SIGALRM, on_alarm);
  if (sigsetjmp(timeout, 1)) /* { dg-message "through 'sigsetjmp': 'sum' is active across it" } */
    return 0;
  double sum = 0;
  for (long i = 0; i < n; i++)
    sum += x[i] * x[i];
  return sum;
}
