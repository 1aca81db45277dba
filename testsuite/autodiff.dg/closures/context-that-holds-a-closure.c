/* A callback calls the closure in its context. Its address is taken, yet its general form is not needed. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

static volatile int one = 1;

struct e {
  int (*f)(void *, int);
  void *env;
  int k;
};
static int base(void *e, int x)
{
  return x + *(int *)e;
}
static int wrap(void *p, int x)
{
  struct e *e = p;
  return e->f(e->env, x) * e->k;
}
__attribute__((noinline)) static int apply(int (*f)(void *, int), void *env)
{
  return f(env, 1);
}
int main(void)
{
  int k = one;
  struct e e = {base, &k, 3};
  CHECK(apply(wrap, &e) == 6);
}
