/* A switch in a loop, with fall-through, shared labels and a default in the middle. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double interpret(const double *x)
{
  double value = x[0];
  for (const char *op = "abxcdeab"; *op; op++)
    switch (*op) {
    case 'a':
      value *= x[1];
      /* Fall through.  */
    case 'b':
      value = sin(value) + x[2];
      break;
    default:
      value -= x[0] * x[2];
      /* Fall through.  */
    case 'c':
    case 'd':
      value /= 1 + x[1] * x[1];
      break;
    case 'e':
      continue;
    }
  return value;
}

int main(void)
{
  double x[] = {0.7, 1.3, -0.4};
  CHECK_GRADIENT(interpret, x);
  return 0;
}
