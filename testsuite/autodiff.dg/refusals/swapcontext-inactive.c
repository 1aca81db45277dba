/* A generator of integers runs to its end in a callee before any active work starts. */
/* { dg-do run } */

#include <ucontext.h>
#include "check.h"

static ucontext_t consumer, generator;
static int yielded;

static void count_down(void)
{
  for (yielded = 2; yielded >= 0; yielded--)
    swapcontext(&generator, &consumer);
}

static void visiting_order(int *order)
{
  static char stack[1 << 16];
  getcontext(&generator);
  generator.uc_stack.ss_sp = stack;
  generator.uc_stack.ss_size = sizeof stack;
  generator.uc_link = &consumer;
  makecontext(&generator, count_down, 0);
  for (;;) {
    swapcontext(&consumer, &generator);
    if (yielded < 0)
      return;
    order[2 - yielded] = yielded;
  }
}

__attribute__((differentiable)) double nested_sines(const double *x)
{
  int order[3];
  visiting_order(order);
  double value = 1;
  for (int i = 0; i < 3; i++)
    value = sin(value * x[order[i]]);
  return value;
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4};
  CHECK_GRADIENT(nested_sines, x);
  return 0;
}
