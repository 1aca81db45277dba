/* Near relatives of the code that is warned about draw no warning. */
/* { dg-do compile } */

#include <math.h>

static const double curve[] = {0.1, 0.3, 0.7, 0.9};

__attribute__((differentiable)) double interpolated_table(double x)
{
  int i = (int)(2 * x);
  return curve[i] + (2 * x - i) * (curve[i + 1] - curve[i]);
}

__attribute__((differentiable)) double rectifier(double x)
{
  return x > 0 ? x : 0;
}

__attribute__((differentiable)) double static_temporary(double x)
{
  static double square;
  square = x * x;
  return sin(square);
}
