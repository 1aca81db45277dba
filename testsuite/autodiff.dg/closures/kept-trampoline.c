/* A closure that has escaped is also passed to a known callee, and its stores to captures are not lost. */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

unary *volatile saved;
static int apply(unary *f)
{
  return f(1);
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return k += x;
  }
  saved = n;
  int r = apply(n);
  k += 5;
  r += apply(n);
  CHECK(r == 10);
  CHECK(k == 8);
}
