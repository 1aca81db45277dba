/* A trampoline that stays does not stop a derivative that can see where it leads. */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"

__attribute__((noclone, noinline)) static double apply(double (*f)(double), double x)
{
  return f(x) * f(2 * x);
}
__attribute__((differentiable)) double f(const double *x)
{
  double g(double u)
  {
    return exp(x[0] * u);
  }
  return apply(g, x[1]);
}
int main(void)
{
  double x[] = {.3, .7};
  CHECK_GRADIENT(f, x);
}
