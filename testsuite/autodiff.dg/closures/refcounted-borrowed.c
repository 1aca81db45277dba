/* Heap closures lent (+0) to a callee several times. They keep their capture alive, and release it once. */
/* { dg-do run } */
/* { dg-additional-options "-fsanitize=address" } */
/* { dg-final { check-all-direct } } */

#include "check.h"
#include "refcounted.h"

__attribute__((noinline)) static long repeat(struct closure *c, long x, int times)
{
  while (times-- > 0)
    x = c->call(c, x);
  return x;
}

int main(void)
{
  struct box *three = box_new(3);
  struct closure *plus = closure_new(add, three), *times = closure_new(multiply, three);
  CHECK(repeat(plus, 1, 4) == 13);
  CHECK(repeat(times, 1, 4) == 81);
  CHECK(three->refs == 3);
  closure_release(times);
  CHECK(three->refs == 2);
  three->value = 5;
  box_release(three);
  CHECK(repeat(plus, 1, 2) == 11);
  CHECK(live_boxes == 1);
  closure_release(plus);
  CHECK(live_boxes == 0 && live_closures == 0);
}
