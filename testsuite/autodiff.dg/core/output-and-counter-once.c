/* Printing and counting happen once and in order, in a callee whose result is active. */
/* { dg-do run } */

#include <string.h>
#include "check.h"

static FILE *trace;
static int calls;

static double traced_square(double x)
{
  fprintf(trace, "%d:%g ", ++calls, x);
  return x * x;
}

__attribute__((differentiable)) double fourth_power(double x)
{
  return traced_square(traced_square(x));
}

int main(void)
{
  char *text;
  size_t size;
  trace = open_memstream(&text, &size);
  CHECK(trace);

  double dx = 0, dresult;
  CHECK_CLOSE(fourth_power_adjoint(2, &dx, 1), 16);
  CHECK_CLOSE(dx, 32);
  CHECK_CLOSE(fourth_power_tangent(3, 1, &dresult), 81);
  CHECK_CLOSE(dresult, 108);

  fclose(trace);
  CHECK(calls == 4);
  CHECK(strcmp(text, "1:2 2:4 3:3 4:9 ") == 0);
  free(text);
  return 0;
}
