/* Five compositions of heap closures are deep, but not without bound. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

struct closure {
  int (*f)(struct closure *, int);
  struct closure *a, *b;
};
static int leaf(struct closure *s, int x)
{
  return x + 1;
}
static int composed(struct closure *s, int x)
{
  return s->a->f(s->a, s->b->f(s->b, x));
}
__attribute__((noinline)) static struct closure *make(int (*f)(struct closure *, int), struct closure *a,
                                                      struct closure *b)
{
  struct closure *c = malloc(sizeof *c);
  *c = (struct closure){f, a, b};
  return c;
}
int main(void)
{
  struct closure *l = make(leaf, 0, 0),
                 *c = make(composed, l, make(composed, l, make(composed, l, make(composed, l, make(composed, l, l)))));
  CHECK(c->f(c, 0) == 6);
}
