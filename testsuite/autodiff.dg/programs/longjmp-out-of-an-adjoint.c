/* An error leaves an adjoint by longjmp to its caller. Later derivatives are right. */
/* { dg-do run } */

#include <setjmp.h>
#include "check.h"

static jmp_buf out_of_domain;

static double checked_log(double value)
{
  if (value <= 0)
    longjmp(out_of_domain, 1);
  return log(value);
}

__attribute__((differentiable)) double chained(const double *x)
{
  double value = 1;
  for (int i = 0; i < 2; i++)
    value = sin(value) * checked_log(x[i]);
  return value;
}

int main(void)
{
  if (!setjmp(out_of_domain)) {
    double outside[] = {2, -1}, gradient[2] = {0};
    chained_adjoint(outside, gradient, 1);
    return 1;
  }
  double x[] = {1.3, 0.7};
  CHECK_GRADIENT(chained, x);
  return 0;
}
