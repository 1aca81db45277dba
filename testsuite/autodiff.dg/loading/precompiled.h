/* A header to precompile, with a prototype that has the attribute. */

#include <math.h>

__attribute__((differentiable)) double cube(double x);
