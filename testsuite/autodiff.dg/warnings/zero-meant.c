/* Comparisons, indices and roundings that leave the derivative that the user expects draw no warning. */
/* { dg-do compile } */

#include <assert.h>
#include <math.h>

#define DIFFERENTIABLE __attribute__((differentiable))

static const double curve[] = {0.1, 0.3, 0.7, 0.9};

DIFFERENTIABLE void rectify_in_place(double *x, int n)
{
  for (int i = 0; i < n; i++)
    if (x[i] < 0)
      x[i] = 0;
}

DIFFERENTIABLE void mask(const double *x, double *y, int n)
{
  for (int i = 0; i < n; i++)
    if (x[i] < 0)
      y[i] = 0;
}

DIFFERENTIABLE double clamped_table(double x)
{
  int i = floor(x);
  if (i < 0 || i >= 3)
    return curve[i < 0 ? 0 : 3];
  return curve[i] + (x - i) * (curve[i + 1] - curve[i]);
}

DIFFERENTIABLE double read_at_largest(const double *score, const double *value, int n)
{
  int best = 0;
  for (int i = 1; i < n; i++)
    if (score[i] > score[best])
      best = i;
  return value[best];
}

DIFFERENTIABLE double guarded(double x)
{
  if (x == 0)
    return 1;
  return sin(x) / x;
}

DIFFERENTIABLE double pole(double x)
{
  if (x <= 0 && x == floor(x))
    return x == 0 ? INFINITY : NAN;
  return tgamma(x);
}

DIFFERENTIABLE double sign_of_whole_power(double x, double y)
{
  if (x < 0 && y == floor(y))
    return ((long)y & 1 ? -1 : 1) * pow(-x, y);
  return pow(x, y);
}

DIFFERENTIABLE double constant(double x)
{
  assert(x > 0);
  return 3;
}

DIFFERENTIABLE int constant_beside_slope(double x, double *square, double *one)
{
  if (x < 0)
    return -1;
  *square = x * x;
  *one = 1;
  return 0;
}

DIFFERENTIABLE double wrap(double x, double period)
{
  return x - period * floor(x / period);
}

DIFFERENTIABLE double wrap_with_ties(double x)
{
  double nearest = x - floor(x) == 0.5 ? floor(x) : round(x);
  return x - nearest;
}

DIFFERENTIABLE double root(double x, double tolerance)
{
  double y = x;
  while (fabs(y * y - x) > tolerance)
    y = (y + x / y) / 2;
  return y;
}

DIFFERENTIABLE double decay(double y, double duration, double largest_step)
{
  int steps = ceil(duration / largest_step);
  for (int i = 0; i < steps; i++)
    y -= y * duration / steps;
  return y;
}

DIFFERENTIABLE double with_sign(double size, double sign)
{
  return copysign(size, sign);
}

DIFFERENTIABLE int integer_result(double x)
{
  return floor(x);
}

__attribute__((differentiable("gain"))) double not_listed(double gain, double x)
{
  return gain * curve[(int)x];
}

__attribute__((no_derivative)) static double constant_of(double x)
{
  return x;
}

DIFFERENTIABLE double said_to_be_meant(double x)
{
  return constant_of(floor(x));
}

DIFFERENTIABLE double checked_tolerance(double x, double tolerance)
{
  if (tolerance <= 0)
    return NAN;
  double y = x;
  for (int i = 0; i < 99 && fabs(y * y - x) > tolerance; i++)
    y = (y + x / y) / 2;
  return y;
}

DIFFERENTIABLE double labelled(const double *p, const double *label, int n)
{
  double loss = 0;
  for (int i = 0; i < n; i++)
    loss -= label[i] > 0.5 ? log(p[i]) : log(1 - p[i]);
  return loss;
}

DIFFERENTIABLE double cut_off(const double *r, int n, double least)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    if (r[i] > least)
      sum += 1 / r[i];
  return sum;
}

DIFFERENTIABLE double missing(double x, double usual)
{
  return x == -999 ? usual : x * usual;
}

DIFFERENTIABLE double guarded_divisor(double rate, double time)
{
  return rate == 0 ? time : (1 - exp(-rate * time)) / rate;
}

DIFFERENTIABLE double polished_bisection(double a, double low, double high)
{
  for (int i = 0; i < 20; i++) {
    double middle = (low + high) / 2;
    if (middle * middle > a)
      high = middle;
    else
      low = middle;
  }
  return low - (low * low - a) / (2 * low);
}

struct options {
  double rate, tolerance, end, steps;
};

DIFFERENTIABLE double with_options(const struct options *options, double y)
{
  for (double t = 0; t < options->end && fabs(y) > options->tolerance; t += 0.1)
    y -= options->rate * y;
  for (int i = 0; i < (int)options->steps; i++)
    y *= options->rate;
  return y;
}

DIFFERENTIABLE double entropy(double p)
{
  return p == 0 || p == 1 ? 0 : -p * log(p) - (1 - p) * log(1 - p);
}
