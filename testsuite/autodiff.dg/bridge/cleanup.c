/* Cleanups run once in a derivative, though -fexceptions gives them a second path. */
/* { dg-do run } */
/* { dg-additional-options "-fexceptions" } */
/* { dg-additional-runs "lto" } */

#include "check.h"

static int cleanups;

static void release(double **block)
{
  cleanups++;
  free(*block);
}

static void do_nothing(void)
{
}

static void (*volatile may_throw)(void) = do_nothing;

__attribute__((differentiable)) double f(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    __attribute__((cleanup(release))) double *block = malloc(sizeof *block);
    fflush(stdout);
    may_throw();
    *block = x[i] * x[i + 1];
    if (i == 1)
      continue;
    sum += sin(*block);
  }
  return sum;
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  double gradient[4] = {0};
  cleanups = 0;
  f_adjoint(x, gradient, 1);
  CHECK(cleanups == 3);
  return 0;
}
