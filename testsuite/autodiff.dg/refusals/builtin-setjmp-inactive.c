/* A callee leaves an integer search by __builtin_longjmp, so nothing is refused. */
/* { dg-do run } */

#include "check.h"

static void *found[5];
static int divisor;

__attribute__((noinline)) static void search(int n)
{
  for (divisor = 2; divisor < n; divisor++)
    if (n % divisor == 0)
      __builtin_longjmp(found, 1);
}

static int smallest_divisor(int n)
{
  if (__builtin_setjmp(found) == 0)
    search(n);
  return divisor;
}

__attribute__((differentiable)) double harmonic(const double *x)
{
  int k = smallest_divisor(35);
  return x[0] * sin(k * x[1]);
}

int main(void)
{
  double x[] = {1.5, 0.7};
  CHECK_GRADIENT(harmonic, x);
  return 0;
}
