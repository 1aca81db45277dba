/* The hooks of -finstrument-functions see the user's functions, and neither see nor obstruct a derivative. */
/* { dg-do run } */
/* { dg-additional-options "-finstrument-functions -fexceptions" } */

#include "check.h"

static volatile int entries, exits;

__attribute__((no_instrument_function)) void __cyg_profile_func_enter(void *function, void *site) /* NOLINT */
{
  entries += function && site;
}

__attribute__((no_instrument_function)) void __cyg_profile_func_exit(void *function, void *site) /* NOLINT */
{
  exits += function && site;
}

static double total;

static void add_powers(double x, int n)
{
  if (n == 0)
    return;
  total += pow(x, n);
  add_powers(x, n - 1);
}

__attribute__((differentiable)) double f(const double *x)
{
  total = 0;
  add_powers(x[0], 3);
  return total * x[1];
}

int main(void)
{
  double x[] = {1.5, 0.7}, gradient[2] = {0};
  CHECK_GRADIENT(f, x);

  entries = exits = 0;
  f(x);
  f_adjoint(x, gradient, 1);
  CHECK(entries == 5 && exits == 5);
  return 0;
}
