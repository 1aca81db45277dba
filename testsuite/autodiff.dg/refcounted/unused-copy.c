/* A vector that only feeds a precondition gets no shadow. */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=activity" } */

#include "vector.lib.c" /* NOLINT(bugprone-suspicious-include) */

__attribute__((differentiable)) double f(double x)
{
  struct vector *tested = new_vector(1), *used = new_vector(1);
  tested->values[0] = exp(x);
  used->values[0] = sin(x);
  CHECK(tested->values[0] > 0);
  double result = used->values[0];
  release(tested);
  release(used);
  return result;
}

/* { dg-final { scan-compiler-output-times {call @calloc[^\n]* not differentiated} 1 } } */
/* { dg-final { scan-compiler-output-times {call @calloc[^\n]*\] differentiated} 1 } } */
