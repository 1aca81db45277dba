/* A local union that holds an integer on one path, and a pointer to active data on another. */
/* { dg-do run } */

#include "check.h"

struct source {
  int is_array;
  union {
    long whole;
    const double *values;
  } as;
};

static int wanted;

__attribute__((differentiable)) double f(const double *x)
{
  struct source source;
  source.is_array = wanted;
  if (wanted)
    source.as.values = x;
  else
    source.as.whole = wanted + 3;
  double copy[] = {x[0] * x[1], x[1]};
  if (wanted > 1)
    source.as.values = copy;
  return x[0] * (source.is_array ? sin(source.as.values[0]) : (double)source.as.whole);
}

int main(void)
{
  double x[] = {1.5, -0.7};
  for (wanted = 0; wanted < 3; wanted++)
    CHECK_GRADIENT(f, x);
  return 0;
}
