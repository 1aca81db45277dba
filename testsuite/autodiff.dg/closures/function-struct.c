/* The function and its context travel in a struct, by address, through two levels. The caller reuses the struct. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

struct function {
  double (*evaluate)(double x, void *parameters);
  void *parameters;
};

__attribute__((noinline)) static double panel(const struct function *f, double a, double b)
{
  double ends = f->evaluate(a, f->parameters) + f->evaluate(b, f->parameters);
  return (b - a) * (ends + 4 * f->evaluate((a + b) / 2, f->parameters)) / 6;
}

__attribute__((noinline)) static double integrate(const struct function *f, double a, double b, int panels)
{
  double total = 0, width = (b - a) / panels;
  for (int i = 0; i < panels; i++)
    total += panel(f, a + i * width, a + (i + 1) * width);
  return total;
}

static double parabola(double x, void *parameters)
{
  const double *c = parameters;
  return c[0] + x * (c[1] + x * c[2]);
}

static double wave(double x, void *parameters)
{
  return sin(*(double *)parameters * x);
}

int main(void)
{
  double coefficients[] = {1, 2, 3}, frequency = 2;
  struct function f = {parabola, coefficients};
  CHECK_CLOSE(integrate(&f, 0, 2, 5), 14);
  f.evaluate = wave;
  f.parameters = &frequency;
  CHECK_NEAR(integrate(&f, 0, 1, 100), (1 - cos(2)) / 2, 1e-9);
}
