/* An index into an array of callbacks reaches neither of the callbacks beside the array. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;
static volatile int zero;
static int increment(int x)
{
  return x + 1;
}

struct r {
  unary *a;
  unary *t[2];
  unary *b;
  long n;
};
__attribute__((noinline)) static int apply(struct r *p, unsigned i)
{
  return p->t[i % 2](1);
}
__attribute__((noinline)) static int byv(struct r p, unsigned i)
{
  return p.t[i % 2](1);
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return k + x;
  }
  struct r r = {n, {n, increment}, n, 0};
  CHECK(apply(&r, zero) == 2);
  CHECK(byv(r, zero) == 2);
}
