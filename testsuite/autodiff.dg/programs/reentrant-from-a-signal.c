/* An adjoint is entered again, from a signal handler, while its own tape is in use. */
/* { dg-do run } */

#include <signal.h>
#include "check.h"

static volatile sig_atomic_t handled;

__attribute__((differentiable)) double compound(double rate, int years, int interrupt_at)
{
  double value = 1;
  for (int year = 0; year < years; year++) {
    value *= rate;
    if (year == interrupt_at)
      raise(SIGUSR1);
  }
  return value;
}

static void handle(int number)
{
  double drate = 0;
  compound_adjoint(0.999, &drate, 3000, -1, 1);
  CHECK_NEAR(drate, 3000 * pow(0.999, 2999), 1e-10);
  handled = number;
}

int main(void)
{
  double drate = 0;
  signal(SIGUSR1, handle);
  compound_adjoint(1.001, &drate, 4000, 2000, 1);
  CHECK(handled == SIGUSR1);
  CHECK_NEAR(drate, 4000 * pow(1.001, 3999), 1e-10);
  return 0;
}
