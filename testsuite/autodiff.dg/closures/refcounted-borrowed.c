/* Heap closures lent (+0) to a callee several times. They keep their capture alive, and release it once. */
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
