/* An unknown function that returns nothing may be handed a value that depends on the input. */
/* { dg-do run } */
/* { dg-additional-sources "printer.lib.c" } */

#include "check.h"

void print_progress(int step, double value);
int lines_printed(void);

__attribute__((differentiable)) double iterate(double x)
{
  double value = x;
  for (int step = 0; step < 2; step++) {
    value *= x;
    print_progress(step, value);
  }
  return value;
}

int main(void)
{
  double dx = 0, dresult;
  CHECK_CLOSE(iterate_adjoint(2, &dx, 1), 8);
  CHECK_CLOSE(dx, 12);
  CHECK_CLOSE(iterate_tangent(2, 1, &dresult), 8);
  CHECK_CLOSE(dresult, 12);
  CHECK(lines_printed() == 4);
  return 0;
}
