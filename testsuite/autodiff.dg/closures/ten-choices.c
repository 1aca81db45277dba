/* A choice among ten nested functions. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

__attribute__((noinline)) static int apply(unary *f)
{
  return f(1);
}
#define N(i)                                                                                                           \
  int n##i(int x)                                                                                                      \
  {                                                                                                                    \
    return x + k + i;                                                                                                  \
  }
int main(void)
{
  int k = one;
  N(0) N(1) N(2) N(3) N(4) N(5) N(6) N(7) N(8) N(9) unary *t[] = {n0, n1, n2, n3, n4, n5, n6, n7, n8, n9};
  int s = 0;
  for (int i = 0; i < 10; i++)
    s += apply(t[i]);
  CHECK(s == 65);
}
