/* Heap closures that each keep a counted box alive. */

#include <stdlib.h>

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
