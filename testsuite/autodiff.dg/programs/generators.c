/* Regions that start and end in a callee that handles only integers, and a generator that needs no stack. */
/* { dg-do run } */

#include <setjmp.h>
#include <ucontext.h>
#include "check.h"

static ucontext_t consumer, producer;
static int yielded;

static void count_down(void)
{
  for (yielded = 2; yielded >= 0; yielded--)
    swapcontext(&producer, &consumer);
}

static void start_producer(void)
{
  static char stack[1 << 16];
  getcontext(&producer);
  producer.uc_stack.ss_sp = stack;
  producer.uc_stack.ss_size = sizeof stack;
  producer.uc_link = &consumer;
  makecontext(&producer, count_down, 0);
}

static int next_count(void)
{
  swapcontext(&consumer, &producer);
  return yielded;
}

static int total_count(void)
{
  int total = 0;
  start_producer();
  for (int count; (count = next_count()) >= 0;)
    total += count;
  return total;
}

__attribute__((differentiable)) double drained_in_callee(const double *x)
{
  double value = x[3];
  for (int i = 0; i < 3; i++)
    value = sin(value * x[i] * total_count());
  return value;
}

static int count_laps(void)
{
  ucontext_t here;
  volatile int laps = 0;
  getcontext(&here);
  if (++laps < 3)
    setcontext(&here);
  return laps;
}

static int smallest_divisor(int number)
{
  __label__ found;
  int divisor = number;
  void try(int candidate)
  {
    if (number % candidate == 0) {
      divisor = candidate;
      goto found;
    }
  }
  for (int i = 2; i < number; i++)
    try(i);
found:
  return divisor;
}

static int after_a_jump(void)
{
  static sigjmp_buf back;
  if (sigsetjmp(back, 1))
    return 2;
  siglongjmp(back, 1);
}

__attribute__((differentiable)) double other_regions(const double *x)
{
  return pow(x[0] * x[1], count_laps()) * sin(smallest_divisor(15) * x[2]) * pow(x[3], after_a_jump());
}

struct generator {
  int resume_at, index;
  double product;
};

/* Resuming through a switch is ordinary control flow, so this one may hold active values. */
static int next_product(struct generator *generator, const double *x, double *product)
{
  switch (generator->resume_at) {
  case 0:
    generator->product = 1;
    for (generator->index = 0; generator->index < 4; generator->index++) {
      generator->product *= x[generator->index];
      *product = generator->product;
      generator->resume_at = 1;
      return 1;
    case 1:;
    }
  }
  return 0;
}

__attribute__((differentiable)) double without_a_stack(const double *x)
{
  struct generator generator = {0};
  double product, sum = 0;
  while (next_product(&generator, x, &product))
    sum += sin(product);
  return sum;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(drained_in_callee, x);
  CHECK_GRADIENT(other_regions, x);
  CHECK_GRADIENT(without_a_stack, x);
  return 0;
}
