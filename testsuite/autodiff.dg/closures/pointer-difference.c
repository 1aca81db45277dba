/* Subtracting pointers into an array of closures lets none of them escape. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;
static int twice(int x)
{
  return x * 2;
}

struct closure {
  unary *f;
  int k;
};
__attribute__((noinline)) static int apply(struct closure *b, struct closure *e)
{
  int s = 0;
  for (; e - b > 0; b++)
    s += b->f(b->k);
  return s;
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return x + k;
  }
  struct closure t[] = {{n, 1}, {twice, 2}};
  CHECK(apply(t, t + 2 * one) == 6);
}
