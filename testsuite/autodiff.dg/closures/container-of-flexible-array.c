/* A header is found from its flexible array, after arithmetic, and retargeted. */
/* { dg-do run } */

#include "check.h"
#include <stddef.h>

typedef int unary(int);
static volatile int one = 1;
static int increment(int x)
{
  return x + 1;
}
static int twice(int x)
{
  return x * 2;
}

struct item {
  unary *f;
  int k;
  char data[];
};
__attribute__((noinline)) static void set(char *d)
{
  ((struct item *)(d - offsetof(struct item, data)))->f = twice;
}
int main(void)
{
  struct item *it = malloc(64);
  it->f = increment;
  char *p = it->data;
  p += one;
  p -= one;
  set(p);
  CHECK(it->f(5) == 10);
}
