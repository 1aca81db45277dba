/* Statics that bring an earlier call's values to an output. */
/* { dg-do compile } */

#include <math.h>
#include <string.h>

#define DIFFERENTIABLE __attribute__((differentiable))

DIFFERENTIABLE double refreshed(double temperature)
{
  static double last, rate;
  static int is_valid;
  if (!is_valid || temperature != last) {
    rate = exp(-1 / temperature); /* { dg-message {note: 'rate' is given a value} } */
    last = temperature;
    is_valid = 1;
  }
  return 2 * rate; /* { dg-warning {'refreshed' may read 'rate' before writing it.*; compute it in every call.*\[derivative-stale\]} } */
}

DIFFERENTIABLE double early_return(double x)
{
  static double last, cached;
  if (x == last)
    return 2 * cached; /* { dg-warning {may read 'cached'} } */
  double y = exp(x);
  last = x;
  cached = y;
  return 2 * y;
}

DIFFERENTIABLE double table_made_once(double x, int n)
{
  static double powers[100];
  static int is_ready;
  if (!is_ready)
    for (int i = 0; i < n; i++)
      powers[i] = pow(x, i);
  is_ready = 1;
  return x * powers[n / 2]; /* { dg-warning {may read 'powers'} } */
}

DIFFERENTIABLE double keyed_by_array(const double *x, int n)
{
  static double key[100], norm;
  if (memcmp(key, x, n * sizeof *x)) {
    memcpy(key, x, n * sizeof *x);
    norm = 0;
    for (int i = 0; i < n; i++)
      norm += x[i] * x[i];
  }
  return sqrt(norm); /* { dg-warning {may read 'norm'} } */
}

DIFFERENTIABLE double refreshed_on_request(double x, int refresh)
{
  static double factor;
  if (refresh)
    factor = exp(x);
  return x * factor; /* { dg-warning {may read 'factor'} } */
}

DIFFERENTIABLE double never_cleared(const double *x, int n)
{
  static double total;
  for (int i = 0; i < n; i++)
    total += x[i]; /* { dg-warning {may read 'total'} } */
  return total;
}

static double cached_exp(double x)
{
  static double argument, value;
  if (x != argument)
    value = exp(argument = x);
  return 2 * value; /* { dg-message {note: 'value' is read here} } */
}

DIFFERENTIABLE double in_a_callee(const double *x, int n)
{
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += cached_exp(x[i]); /* { dg-warning {'in_a_callee' may read 'value'} } */
  return sum;
}

DIFFERENTIABLE double warm_root(double a)
{
  static double y = 1;
  while (fabs(y * y - a) > 1e-12)
    y = .5 * (y + a / y); /* { dg-warning {may read 'y'} } */
  return y;
}

DIFFERENTIABLE double moving_average(double x)
{
  static double ring[4];
  static int next;
  ring[next++ & 3] = x;
  double sum = 0;
  for (int i = 0; i < 4; i++)
    sum += ring[i]; /* { dg-warning {may read 'ring'} } */
  return sum / 4;
}

DIFFERENTIABLE double filtered(double x)
{
  static double line[8];
  memmove(line + 1, line, 7 * sizeof *line); /* { dg-warning {may read 'line'} } */
  line[0] = x;
  double sum = 0;
  for (int i = 0; i < 8; i++)
    sum += line[i];
  return sum;
}
