/* A block that the call stores in a listed struct is its own, so it may be reallocated. */
/* { dg-do run } */

#include "check.h"

#include <string.h>

struct series {
  double *terms;
  int count;
};

__attribute__((differentiable)) void powers(struct series *series, double base, int count)
{
  *series = (struct series){NULL, 0};
  for (double power = base; series->count < count; power *= base) {
    series->terms = realloc(series->terms, (series->count + 1) * sizeof power);
    series->terms[series->count++] = power;
  }
}

/* From GCC 15 on, the compound literal above clears the struct in this way too. */
__attribute__((differentiable)) void square(struct series *series, double base)
{
  memset(series, 0, sizeof *series);
  series->terms = realloc(series->terms, sizeof base);
  series->terms[series->count++] = base * base;
}

int main(void)
{
  struct series series, slopes;
  powers_tangent(&series, &slopes, 2, 1, 4);
  CHECK_CLOSE(slopes.terms[3], 32);
  free(series.terms);
  free(slopes.terms);

  square_tangent(&series, &slopes, 3, 1);
  CHECK_CLOSE(slopes.terms[0], 6);
  free(series.terms);
  free(slopes.terms);
  return 0;
}
