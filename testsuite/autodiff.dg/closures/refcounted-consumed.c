/* Heap closures handed over (+1): one only once, the other twice, with a retain for the first call. */
/* { dg-do run } */
/* { dg-additional-options "-fsanitize=address" } */
/* { dg-final { check-all-direct } } */

#include "check.h"
#include "refcounted.h"

__attribute__((consumes(1), noinline)) static long repeat_and_drop(struct closure *c, long x, int times)
{
  if (times < 0) {
    closure_release(c);
    return -1;
  }
  while (times-- > 0)
    x = c->call(c, x);
  closure_release(c);
  return x;
}

int main(void)
{
  struct box *two = box_new(2);
  CHECK(repeat_and_drop(closure_new(add, two), 1, 5) == 11);
  CHECK(two->refs == 1);
  struct closure *times = closure_new(multiply, two);
  CHECK(repeat_and_drop(closure_retain(times), 1, -1) == -1);
  CHECK(two->refs == 2);
  box_release(two);
  CHECK(live_boxes == 1);
  CHECK(repeat_and_drop(times, 1, 5) == 32);
  CHECK(live_boxes == 0 && live_closures == 0);
}
