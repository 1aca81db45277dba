/* The external definitions for inline.c. */

#include "inline.h"

extern double twice(double x);
extern double shared(double x);

__attribute__((differentiable)) double elsewhere(double x)
{
  return 5 * x;
}
