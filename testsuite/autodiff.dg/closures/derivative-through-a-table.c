/* A derivative through a table of closures and library functions, and through choices with another frame. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static double integrate(double (*f)(double), double b)
{
  double s = 0;
  for (int i = 0; i < 8; i++)
    s += f(b * (i + .5) / 8);
  return s;
}
__attribute__((noinline)) static double mid(double (*g)(double), double c)
{
  double h(double u)
  {
    return c * u * u;
  }
  return integrate(c > .5 ? g : h, c) + integrate(c > .5 ? h : cos, c);
}
__attribute__((differentiable)) double f(const double *x)
{
  double k = x[0] * x[1];
  double a(double u)
  {
    return k *= 1 + u / 9;
  }
  double b(double u)
  {
    return k * u;
  }
  double (*t[])(double) = {a, b, sin};
  double s = 0;
  for (int i = 0; i < 3; i++)
    s += mid(t[i], x[i]) + integrate(t[i], x[2]);
  return s;
}
int main(void)
{
  double x[] = {.3, .7, .9};
  CHECK_GRADIENT(f, x);
}
