/* GCC cannot copy a function that has a nonlocal label, but its one specialization can take its place. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

__attribute__((noinline)) static void each(void (*v)(int), int n)
{
  for (int i = 0; i < n; i++)
    v(i);
}
__attribute__((noinline)) static int first(unary *p)
{
  __label__ found;
  int at = -1;
  void v(int i)
  {
    if (p(i)) {
      at = i;
      goto found;
    }
  }
  each(v, 10);
found:
  return at;
}
int main(void)
{
  int k = 3 * one;
  int big(int x)
  {
    return x > k;
  }
  CHECK(first(big) == 4);
}
