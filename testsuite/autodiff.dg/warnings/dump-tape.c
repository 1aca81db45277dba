/* The dump names what is stored, its line and size, and why it is not recomputed. */
/* { dg-do compile } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=tape" } */

#include <math.h>

__attribute__((differentiable)) double iterate(double x, int n)
{
  double state = x;
  for (int i = 0; i < n; i++)
    state = state * state + x;
  return state;
}

__attribute__((differentiable)) double exponentials(const double *x, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += exp(x[i]);
  return log(sum);
}

__attribute__((differentiable)) void square_in_place(float *x, int n)
{
  for (int i = 0; i < n; i++)
    x[i] *= x[i];
}

/* { dg-final { scan-compiler-output {:10:\d+: the tape grows with this loop: it carries 'state'} } } */
/* { dg-final { scan-compiler-output {\S+ 'state', 8 bytes for each iteration of the loop at line 10} } } */
/* { dg-final { scan-compiler-output {'state'[^\n]*: it is carried from one iteration to the next} } } */
/* { dg-final { scan-compiler-output {:19:\d+: the result of 'exp', 8 bytes[^\n]*never made twice} } } */
/* { dg-final { scan-compiler-output {:26:\d+: [^\n]*4 bytes[^\n]*may be overwritten} } } */
