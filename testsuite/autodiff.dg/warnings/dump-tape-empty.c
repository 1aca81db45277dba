/* Code with no loop stores nothing, and nor does a loop whose inputs can be read again. */
/* { dg-do compile } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=tape" } */
/* { dg-final { scan-compiler-output {tape of 'no_loop'\s+nothing is stored} } } */
/* { dg-final { scan-compiler-output {tape of 'dot'\s+nothing is stored} } } */
/* { dg-final { scan-compiler-output-not {bytes} } } */

#include <math.h>

__attribute__((differentiable)) double no_loop(double x, double y)
{
  return x > y ? exp(x * y) : sin(x) / y;
}

__attribute__((differentiable)) double dot(const double *x, const double *y, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}
