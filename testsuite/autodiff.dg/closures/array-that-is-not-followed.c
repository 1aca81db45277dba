/* A closure that is stored in an array of `void *` escapes, though a callback follows the array. */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;
static volatile int zero;
static int increment(int x)
{
  return x + 1;
}

struct s {
  void *slot[1];
  unary *after;
};
int main(void)
{
  int k = one;
  int n(int x)
  {
    return k + x;
  }
  struct s s = {{0}, increment};
  s.slot[zero] = n;
  CHECK(((unary *)s.slot[0])(1) == 2);
}
