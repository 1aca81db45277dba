/* A derivative through an ODE stepper. The active parameters sit behind a void * context; one system has none. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef void system_fn(const double *y, double *slope, void *context);

__attribute__((noinline)) static void heun_step(system_fn *system, void *context, double *y, double h)
{
  double first[2], second[2], guess[2];
  system(y, first, context);
  for (int i = 0; i < 2; i++)
    guess[i] = y[i] + h * first[i];
  system(guess, second, context);
  for (int i = 0; i < 2; i++)
    y[i] += h * (first[i] + second[i]) / 2;
}

__attribute__((noinline)) static void solve(system_fn *system, void *context, double *y, int steps)
{
  for (int i = 0; i < steps; i++)
    heun_step(system, context, y, 1.0 / steps);
}

struct pendulum {
  int calls;
  double stiffness;
  const double *damping;
};

static void swing(const double *y, double *slope, void *context)
{
  struct pendulum *p = context;
  p->calls++;
  slope[0] = y[1];
  slope[1] = -p->stiffness * sin(y[0]) - *p->damping * y[1];
}

static void rotate(const double *y, double *slope, void *context)
{
  slope[0] = -y[1];
  slope[1] = y[0];
}

__attribute__((differentiable)) double f(const double *x)
{
  struct pendulum p = {0, 2 * x[0], &x[1]};
  double y[] = {x[2], 0};
  solve(swing, &p, y, 25);
  solve(rotate, NULL, y, 5);
  return y[0] * y[1] + p.calls;
}

int main(void)
{
  double x[] = {1.7, 0.3, 0.9};
  CHECK_GRADIENT(f, x);
}
