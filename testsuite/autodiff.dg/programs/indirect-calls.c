/* Calls through tables, choices, arguments of a recursion, and closures on the heap. */
/* { dg-do run } */

#include "check.h"

typedef double Curve(double);

static double square(double x)
{
  return x * x;
}

static Curve *const activations[] = {square, tanh, fabs};
static Curve *unwritten[] = {square, exp};

__attribute__((differentiable)) double layers(const double *x)
{
  double value = x[0];
  for (int i = 0; i < 7; i++)
    value = activations[i % 3](value * x[1] + x[3]);
  return unwritten[x[0] > 1](value) * (x[1] > 0 ? square : cos)(x[2]);
}

static double integrate(Curve *curve, double from, double to, int depth)
{
  double middle = (from + to) / 2;
  return depth ? integrate(curve, from, middle, depth - 1) + integrate(curve, middle, to, depth - 1)
               : curve(middle) * (to - from);
}

__attribute__((differentiable)) double areas(const double *x)
{
  return integrate(square, x[0], x[1], 3) * integrate(sin, x[2], x[3], 2);
}

struct closure {
  double (*call)(const void *, double);
  const void *data;
};

static double scale(const void *factor, double t)
{
  return *(const double *)factor * t;
}

static double bend(const void *data, double t)
{
  const struct closure *inner = data;
  return sin(inner->call(inner->data, t));
}

__attribute__((differentiable)) double composed(const double *x)
{
  double factor = x[0] * x[1];
  struct closure *chain = malloc(5 * sizeof *chain);
  chain[0] = (struct closure){scale, &factor};
  for (int i = 1; i < 5; i++)
    chain[i] = (struct closure){bend, chain + i - 1};
  const struct closure *chosen = chain + (x[0] > 1 ? 4 : 2);
  double value = chosen->call(chosen->data, x[2]);
  free(chain);
  return value;
}

int main(void)
{
  double x[] = {1.5, -0.7, 2.1, 0.4};
  CHECK_GRADIENT(layers, x);
  CHECK_GRADIENT(areas, x);
  CHECK_GRADIENT(composed, x);
  return 0;
}
