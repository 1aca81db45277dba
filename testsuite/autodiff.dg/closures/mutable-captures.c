/* Two closure parameters share captures, and the callee also writes one of them through a pointer. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static int pump(int (*produce)(void), void (*accept)(int), int *budget)
{
  int turns = 0;
  for (; *budget > 0; turns++) {
    int item = produce();
    *budget -= 1;
    accept(item);
  }
  return turns;
}

__attribute__((noinline)) int run(int budget)
{
  struct {
    int previous, current;
  } state = {0, 1};
  int seen = 0;
  int produce(void)
  {
    return state.previous + state.current;
  }
  void accept(int item)
  {
    state.previous = state.current;
    state.current = item;
    seen += budget;
    if (item % 2 == 0)
      budget--;
  }
  int turns = pump(produce, accept, &budget);
  CHECK(budget <= 0);
  return 10000 * turns + 100 * state.current + seen;
}

int main(void)
{
  CHECK(run(8) == 61322);
  CHECK(run(0) == 100);
}
