/* An assertion on an active value costs nothing when it holds, and still fires when it fails. */
/* { dg-do run } */

#include <assert.h>
#include <signal.h>
#include "check.h"

static void on_abort(int number)
{
  _Exit(number == SIGABRT ? 0 : 1);
}

__attribute__((differentiable)) double entropy(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 2; i++) {
    assert(x[i] > 0);
    sum -= x[i] * log(x[i]);
  }
  return sum;
}

int main(void)
{
  double x[] = {0.3, 0.7}, dx[] = {0, 0};
  CHECK_GRADIENT(entropy, x);

  signal(SIGABRT, on_abort);
  x[1] = -1;
  entropy_adjoint(x, dx, 1);
  puts("error: the assertion did not fire");
  return 1;
}
