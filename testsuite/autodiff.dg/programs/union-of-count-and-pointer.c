/* A local union that holds an integer on one path, and a pointer to active data on another. */
/* { dg-do run } */

#include "check.h"

struct source {
  int is_array;
  union {
    long whole;
    double *values;
  } as;
};

static int wanted;

__attribute__((differentiable)) double f(const double *x)
{
  double copy[] = {x[0] * x[1], x[1]};
  struct source source;
  source.is_array = wanted;
  if (wanted)
    source.as.values = copy;
  else
    source.as.whole = wanted + 3;
  if (!source.is_array)
    return x[0] * (double)source.as.whole;
  source.as.values[1] *= x[0];
  return sin(source.as.values[wanted - 1]);
}

int main(void)
{
  double x[] = {1.5, -0.7};
  for (wanted = 0; wanted < 3; wanted++)
    CHECK_GRADIENT(f, x);
  return 0;
}
