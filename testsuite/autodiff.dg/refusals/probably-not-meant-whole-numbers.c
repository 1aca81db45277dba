/* On one side of an equality the result comes from a table, and has no slope. */
/* { dg-do compile } */
/* { dg-warning {\[derivative-zero\]} "" { target *-*-* } 0 } */

#include <math.h>

static const double factorials[] = {1, 1, 2, 6, 24};

__attribute__((differentiable)) double table_for_whole_numbers(double x)
{
  if (x == floor(x) && x >= 1 && x <= 5)
    return factorials[(int)x - 1];
  return tgamma(x);
}
