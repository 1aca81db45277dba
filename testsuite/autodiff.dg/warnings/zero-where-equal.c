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

static const double knots[] = {0, 1, 2, 3}, values[] = {5, 6, 8, 11};

DIFFERENTIABLE double interpolated(double x)
{
  int i = 0;
  while (i < 2 && x >= knots[i + 1])
    i++;
  if (x == knots[i]) /* { dg-warning {from 'x' only through a comparison} } */
    return values[i];
  return values[i] + (x - knots[i]) * (values[i + 1] - values[i]);
}

DIFFERENTIABLE double power(double x, double p)
{
  if (p == 2) /* { dg-warning {from 'p' only through a comparison} } */
    return x * x;
  return pow(x, p);
}

DIFFERENTIABLE double barycentric(double x, const double *nodes, const double *heights, int n)
{
  double sum = 0, total = 0;
  for (int j = 0; j < n; j++) {
    double distance = x - nodes[j];
    if (distance == 0) /* { dg-warning {from 'x' only through a comparison} } */
      return heights[j];
    sum += heights[j] / distance;
    total += 1 / distance;
  }
  return sum / total;
}

DIFFERENTIABLE double skipped_term(double a, double x, double y)
{
  if (a == 0) /* { dg-warning {from 'a' only through a comparison} } */
    return y;
  return a * x + y;
}

DIFFERENTIABLE double square(double x)
{
  if (x == 1) /* { dg-warning {from 'x' only through a comparison} } */
    return 1;
  return x * x;
}

DIFFERENTIABLE double either(double x)
{
  return x == 1 || x == 2 ? 1 : tgamma(x); /* { dg-warning {where an equality holds} } */
}

DIFFERENTIABLE double zeroth_power(double x, double p)
{
  return p == 0 ? 1 : pow(x, p); /* { dg-warning {from 'p' only through a comparison} } */
}

DIFFERENTIABLE double listed_cases(double x)
{
  if (x == floor(x)) /* { dg-warning {where an equality holds} } */
    switch ((int)x) {
    case 2:
      return 1;
    case 3:
      return 2;
    }
  return tgamma(x);
}
