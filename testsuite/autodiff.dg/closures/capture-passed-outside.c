/* The address of one captured variable goes to unknown code, which cannot reach the closure that is captured beside
   it. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

__attribute__((noinline)) static int apply(unary *f)
{
  return f(1);
}
__attribute__((noipa)) static void outside(int *p)
{
  *p = 1;
}
__attribute__((noinline)) static int mid(unary *g)
{
  int cnt;
  outside(&cnt);
  int n(int x)
  {
    return g(x) + cnt;
  }
  return apply(n);
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return x + k;
  }
  CHECK(mid(n) == 3);
}
