/* Objects made in a loop by a wrapper of `malloc`, with a callback from a constant table and a null one. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

struct counter {
  char name[8];
  int history[4];
  int (*step)(int), (*report)(int);
};

static int up(int x)
{
  return x + 1;
}
static int down(int x)
{
  return x - 1;
}

__attribute__((noinline)) static void *checked_malloc(size_t size)
{
  void *block = malloc(size);
  if (!block)
    abort();
  return block;
}

__attribute__((noinline)) static int run(struct counter *counter, int x)
{
  for (int i = 0; i < 4; i++)
    x = counter->history[i] = counter->step(x);
  return counter->report ? counter->report(x) : x;
}

int main(void)
{
  static int (*const steps[])(int) = {up, down, abs};
  int total = 0;
  for (int i = 0; i < 3; i++) {
    struct counter *counter = checked_malloc(sizeof *counter);
    snprintf(counter->name, sizeof counter->name, "%d", i);
    counter->step = steps[i];
    counter->report = NULL;
    total = 100 * total + run(counter, i == 2 ? -7 : 10);
    free(counter);
  }
  CHECK(total == 140607);
}
