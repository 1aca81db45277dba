/* Computed goto and case ranges. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */

#include "check.h"

__attribute__((differentiable)) double interpret(const double *x)
{
  static void *const operations[] = {&&add, &&multiply, &&stop};
  static const int program[] = {0, 1, 1, 0, 1, 2};
  double value = 1;
  int at = 0;
  goto *operations[program[at]];
add:
  value += x[at++ % 4];
  goto *operations[program[at]];
multiply:
  value *= sin(x[at++ % 4]);
  goto *operations[program[at]];
stop:
  return value;
}

__attribute__((differentiable)) double ranges(const double *x)
{
  double value = 1;
  for (int i = -5; i < 12; i++)
    switch (i) {
    case -4 ... - 2:
      value += x[0];
      __attribute__((fallthrough));
    case 1:
      value *= x[1];
      break;
    case 5 ... 9:
      value = sin(value * x[2]);
      break;
    default:
      value -= x[3];
    }
  return value;
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(interpret, x);
  CHECK_GRADIENT(ranges, x);
  return 0;
}
