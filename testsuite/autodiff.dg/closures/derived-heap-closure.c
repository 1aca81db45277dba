/* Refcounted closures with a shared header and an atomic count, whose captures follow in a larger struct. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

static volatile int one = 1;

struct closure {
  int refs;
  int (*f)(struct closure *, int);
  void (*drop)(struct closure *);
};
struct adder {
  struct closure base;
  int k;
  long pad;
  struct closure *next;
};
static int add(struct closure *c, int x)
{
  struct adder *a = (struct adder *)c;
  return a->k + (a->next ? a->next->f(a->next, x) : x);
}
static void release(struct closure *c)
{
  if (__atomic_sub_fetch(&c->refs, 1, __ATOMIC_ACQ_REL) == 0) {
    c->drop(c);
    free(c);
  }
}
static void drop(struct closure *c)
{
  struct adder *a = (struct adder *)c;
  if (a->next)
    release(a->next);
}
__attribute__((noinline)) static struct closure *alloc(size_t n, int (*f)(struct closure *, int),
                                                       void (*d)(struct closure *))
{
  struct closure *c = calloc(1, n);
  if (!c)
    abort();
  c->refs = 1;
  c->f = f;
  c->drop = d;
  return c;
}
__attribute__((noinline)) static struct closure *make(int k, struct closure *next)
{
  struct adder *a = (struct adder *)alloc(sizeof *a, add, drop);
  a->k = k;
  a->next = next;
  return &a->base;
}
__attribute__((noinline)) static int apply(struct closure *c)
{
  int r = c->f(c, 1);
  release(c);
  return r;
}
int main(void)
{
  CHECK(apply(make(one, make(2, 0))) == 4);
}
