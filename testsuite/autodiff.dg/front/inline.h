/* Inline definitions for inline.c and inline.lib.c. */

inline double twice(double x)
{
  return 2 * x;
}

__attribute__((differentiable)) inline double shared(double x)
{
  return twice(x) * x;
}

__attribute__((differentiable, gnu_inline)) extern inline double never_external(double x)
{
  return x * x;
}
