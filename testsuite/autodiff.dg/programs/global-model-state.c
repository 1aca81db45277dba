/* Routines in the style of Fortran talk through global scalars, arrays and a struct. */
/* { dg-do run } */

#include "check.h"

double temperature;
static double rate[3];
static struct {
  int steps;
  double amount[3];
} state;
double barrier[] = {1.1, 0.7, 1.9};

static void set_rates(void)
{
  for (int i = 0; i < 3; i++)
    rate[i] = exp(-barrier[i] / temperature);
}

static void react(void)
{
  for (int i = 0; i < 3; i++) {
    double flow = 0.3 * rate[i] * state.amount[i];
    state.amount[i] -= flow;
    state.amount[(i + 1) % 3] += flow;
    temperature += 0.1 * flow;
  }
  state.steps++;
}

__attribute__((differentiable)) double yield(const double *x)
{
  temperature = x[0];
  state.amount[0] = x[1];
  state.amount[1] = x[2];
  state.amount[2] = 0;
  for (state.steps = 0; state.steps < 5; react())
    set_rates();
  return state.amount[2];
}

int main(void)
{
  double x[] = {1.4, 2, 0.5};
  CHECK_GRADIENT(yield, x);
  return 0;
}
