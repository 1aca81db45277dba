/* Outputs that change with a parameter, and have no slope in it anywhere. */
/* { dg-do compile } */

#include <math.h>

#define DIFFERENTIABLE __attribute__((differentiable))

static const double curve[] = {0.1, 0.3, 0.7, 0.9};

DIFFERENTIABLE double table(double x)
{
  return curve[(int)(3 * x)]; /* { dg-warning {result of 'table' depends on 'x' only through a conversion to an integer.*; interpolate.*\[derivative-zero\]} } */
}

DIFFERENTIABLE double one_of_two(double gain, double position)
{
  return gain * curve[lrint(position)]; /* { dg-warning {on 'position' only through 'lrint'.*list only the other parameters} } */
}

DIFFERENTIABLE double step(double x)
{
  return x > 0 ? 1 : 0; /* { dg-warning {on 'x' only through a comparison} } */
}

DIFFERENTIABLE double nearest_knot(double x)
{
  int i = 0;
  while (i < 3 && curve[i] < x) /* { dg-warning {on 'x' only through a comparison} } */
    i++;
  return curve[i];
}

DIFFERENTIABLE void quantize(double *signal, int n)
{
  for (int i = 0; i < n; i++)
    signal[i] = round(signal[i] * 8) / 8; /* { dg-warning {stores through 'signal' depends on 'signal' only through 'round'} } */
}

DIFFERENTIABLE void histogram(const double *samples, int n, double *bins)
{
  for (int i = 0; i < n; i++)
    bins[(int)samples[i]] += 1; /* { dg-warning {stores through 'bins' depends on 'samples'} } */
}

DIFFERENTIABLE void classify(const double *x, int n, double *label)
{
  for (int i = 0; i < n; i++)
    if (x[i] > 0) /* { dg-warning {stores through 'label' depends on 'x' only through a comparison} } */
      label[i] = 1;
    else
      label[i] = -1;
}

struct cloud {
  int count;
  const double *points;
};

DIFFERENTIABLE double through_memory(const struct cloud *cloud)
{
  int cell[cloud->count];
  for (int i = 0; i < cloud->count; i++)
    cell[i] = cloud->points[i]; /* { dg-warning {on 'cloud' only through a conversion} } */
  double sum = 0;
  for (int i = 0; i < cloud->count; i++)
    sum += curve[cell[i]];
  return sum;
}

struct pair {
  double first, second;
};

DIFFERENTIABLE struct pair struct_result(struct pair p)
{
  return (struct pair){ceil(p.first), 0}; /* { dg-warning {result of 'struct_result' depends on 'p' only through 'ceil'} } */
}

static double look_up(double x)
{
  return curve[(int)x]; /* { dg-message {note: the derivative in 'angle' ends here} } */
}

static double twice(double x)
{
  return 2 * look_up(x); /* { dg-message {note: in this call of 'look_up'} } */
}

DIFFERENTIABLE double in_a_callee(double angle)
{
  return twice(angle); /* { dg-warning {result of 'in_a_callee' depends on 'angle'} } */
}

static double descend(double x, int depth)
{
  if (depth)
    return 2 * descend(x / 2, depth - 1);
  return trunc(x); /* { dg-message {note: the derivative in 'x' ends here} } */
}

DIFFERENTIABLE double in_a_recursion(double x, int depth)
{
  return descend(x, depth); /* { dg-warning {only through 'trunc'} } */
}

static const double knots[] = {1, 2, 3, 4}, values[] = {5, 6, 7, 8};

DIFFERENTIABLE double searched(double x, double scale)
{
  int i = 0;
  while (i < 3 && x > knots[i]) /* { dg-warning {on 'x' only through a comparison} } */
    i++;
  return values[i] * scale;
}

DIFFERENTIABLE double taxed(double income, double base)
{
  double rate = income > 100 ? .4 : income > 50 ? .3 : .1; /* { dg-warning {on 'income' only through a comparison} } */
  return rate * base;
}

DIFFERENTIABLE double root(double a, double low, double high)
{
  for (int i = 0; i < 60; i++) {
    double middle = (low + high) / 2;
    if (middle * middle > a) /* { dg-warning {on 'a' only through a comparison} } */
      high = middle;
    else
      low = middle;
  }
  return low;
}

int bucket(double);

DIFFERENTIABLE double index_from_elsewhere(double x)
{
  return curve[bucket(x)]; /* { dg-warning {only through the integer that 'bucket' returns} } */
}

DIFFERENTIABLE double one_field(const struct pair *state)
{
  return state->first * curve[(int)state->second]; /* { dg-warning {on a field of 'state' only through a conversion} } */
}

DIFFERENTIABLE struct pair one_field_of_the_result(double x)
{
  return (struct pair){x * x, floor(x)}; /* { dg-warning {on 'x' only through 'floor'} } */
}

DIFFERENTIABLE double whole_power(double x, double p)
{
  double product = 1;
  for (int i = 0; i < (int)p; i++) /* { dg-warning {on 'p' only through a conversion} } */
    product *= x;
  return product;
}
