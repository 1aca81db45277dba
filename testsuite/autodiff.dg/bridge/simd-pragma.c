/* Under optimization `omp simd` gives each lane a copy of its variables. A derivative uses the first. */
/* { dg-do run } */
/* { dg-additional-options "-fopenmp-simd" } */

#include "check.h"

static void scale(double *value, double factor)
{
  *value *= factor;
}

__attribute__((differentiable)) double f(const double *x)
{
  double sum = 0, product = 1, last = 0, highest = -1, term;
#pragma omp simd reduction(+ : sum) reduction(* : product) reduction(max : highest) lastprivate(last) private(term)
  for (int i = 0; i < 9; i++) {
    term = sin(x[i]);
    scale(&term, x[i]);
    sum += term;
    product *= 1 + term / 4;
    highest = term > highest ? term : highest;
    last = term * term;
  }
  return sum * product + last * highest;
}

int main(void)
{
  double x[] = {0.3, 1.1, -0.7, 1.9, 0.5, -1.3, 0.9, 0.1, 1.5};
  CHECK_GRADIENT(f, x);
}
