/* The dump gives each parameter and statement its kind, under the user's names and lines. */
/* { dg-do compile } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=activity" } */

#include <math.h>
#include <stdio.h>

__attribute__((differentiable("x", "shown"))) double mix(const double *x, double shown, double factor, double other)
{
  printf("%g\n", sin(shown));
  printf("%g\n", cos(other));
  double scale = exp(factor);
  return scale * *x;
}

/* { dg-final { scan-compiler-output {activity of 'mix'} } } */
/* { dg-final { scan-compiler-output {parameter 'x' [^\n]*has a shadow} } } */
/* { dg-final { scan-compiler-output {parameter 'shown' \[VARIED\]} } } */
/* { dg-final { scan-compiler-output {parameter 'factor' \[USEFUL\]} } } */
/* { dg-final { scan-compiler-output {parameter 'other' \[NONE\]} } } */
/* { dg-final { scan-compiler-output {\[VARIED\] not differentiated, line 10} } } */
/* { dg-final { scan-compiler-output {\[NONE\] not differentiated, line 11} } } */
/* { dg-final { scan-compiler-output {\[USEFUL\] not differentiated, line 12} } } */
/* { dg-final { scan-compiler-output {\[ACTIVE\] differentiated, line 13} } } */
