/* A derivative through a choice between closures of different frames. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

static volatile int one = 1;

__attribute__((noinline)) static double apply(double (*f)(double), double b)
{
  return f(b);
}
__attribute__((noinline)) static double mid(double (*g)(double), double c)
{
  int n = 0;
  double h(double u)
  {
    n++;
    return c *= u;
  }
  double r = apply(c > .5 ? g : h, c);
  return r * n + r;
}
__attribute__((differentiable)) double f(const double *x)
{
  double k = x[0], t[3] = {x[1]};
  double a(double u)
  {
    t[one] = u;
    return k *= u + t[0];
  }
  double r = mid(a, x[0]);
  r += mid(a, x[1]);
  return r + k * t[1];
}
int main(void)
{
  double x[] = {.3, .7};
  CHECK_GRADIENT(f, x);
}
