/* Two nested functions and a plain one reach the same callee. Its static variable stays one variable. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

static int last_ticket;

__attribute__((noinline)) static int count_if(const int *items, int count, int (*wanted)(int))
{
  static int tickets;
  int found = 0;
  for (int i = 0; i < count; i++)
    found += wanted(items[i]) != 0;
  last_ticket = ++tickets;
  return found;
}

static int negative(int item)
{
  return item < 0;
}

__attribute__((noinline)) int summary(const int *items, int count, int limit, int divisor)
{
  int above(int item)
  {
    return item > limit;
  }
  int divisible(int item)
  {
    return item % divisor == 0;
  }
  return 100 * count_if(items, count, above) + 10 * count_if(items, count, divisible) +
         count_if(items, count, negative);
}

int main(void)
{
  const int items[] = {4, -3, 9, 12, 7, 6};
  CHECK(summary(items, 6, 6, 3) == 341);
  CHECK(summary(items, 6, 10, 2) == 131);
  CHECK(last_ticket == 6);
}
