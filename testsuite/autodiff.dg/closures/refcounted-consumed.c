/* Heap closures handed over (+1): one only once, the other twice, with a retain for the first call. */
/* { dg-do run } */
/* { dg-additional-options "-fsanitize=address" } */
/* { dg-final { check-all-direct } } */

#include "check.h"

static int live_boxes, live_closures;

struct __attribute__((refcounted)) box {
  int refs;
  long value;
};
struct __attribute__((refcounted)) closure {
  int refs;
  long (*call)(struct closure *, long);
  struct box *capture;
};

__attribute__((returns_owned, no_ownership_check)) static struct box *box_new(long value)
{
  struct box *b = malloc(sizeof *b);
  *b = (struct box){1, value};
  live_boxes++;
  return b;
}

__attribute__((retains(1), no_ownership_check)) static struct box *box_retain(struct box *b)
{
  b->refs++;
  return b;
}

__attribute__((releases(1), no_ownership_check)) static void box_release(struct box *b)
{
  if (--b->refs == 0) {
    free(b);
    live_boxes--;
  }
}

__attribute__((returns_owned, no_ownership_check)) static struct closure *
closure_new(long (*call)(struct closure *, long), struct box *capture)
{
  struct closure *c = malloc(sizeof *c);
  *c = (struct closure){1, call, box_retain(capture)};
  live_closures++;
  return c;
}

__attribute__((retains(1), no_ownership_check, unused)) static struct closure *closure_retain(struct closure *c)
{
  c->refs++;
  return c;
}

__attribute__((releases(1), no_ownership_check)) static void closure_release(struct closure *c)
{
  if (--c->refs == 0) {
    box_release(c->capture);
    free(c);
    live_closures--;
  }
}

static long add(struct closure *self, long x)
{
  return x + self->capture->value;
}
static long multiply(struct closure *self, long x)
{
  return x * self->capture->value;
}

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
