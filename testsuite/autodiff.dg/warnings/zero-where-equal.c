/* A special case behind `==` that has the right value and no slope, however the test is spelled. */
/* { dg-do compile } */

#include <math.h>

#define DIFFERENTIABLE __attribute__((differentiable))

static const double table[] = {1, 1, 2, 6, 24};

DIFFERENTIABLE double whole_numbers(double x)
{
  if (x == floor(x) && x >= 1 && x <= 5) /* { dg-message {note: the equality is tested here} } */
    return table[(int)x - 1]; /* { dg-warning {'whole_numbers' computes a value from 'x'.*; use the general formula.*\[derivative-zero\]} } */
  return tgamma(x);
}

DIFFERENTIABLE double negated(double x)
{
  if (x < 1 || x != floor(x) || x > 5)
    return tgamma(x);
  return table[(int)x - 1]; /* { dg-warning {where an equality holds} } */
}

DIFFERENTIABLE double on_a_knot(double x)
{
  int i = x; /* { dg-warning {where an equality holds} } */
  double part = x - i;
  if (part == 0)
    return table[i];
  return table[i] + part * (table[i + 1] - table[i]);
}

DIFFERENTIABLE double whole_power(double base, double exponent)
{
  int count = exponent; /* { dg-warning {computes a value from 'exponent'} } */
  if (count == exponent && count >= 0) {
    double product = 1;
    for (int i = 0; i < count; i++)
      product *= base;
    return product;
  }
  return pow(base, exponent);
}

DIFFERENTIABLE void stored(const double *x, double *y, int n)
{
  for (int i = 0; i < n; i++)
    if (x[i] == rint(x[i]))
      y[i] = table[(int)x[i]]; /* { dg-warning {where an equality holds} } */
    else
      y[i] = tgamma(x[i] + 1);
}
