/* A step back from an element of an array leads to the struct around it. */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"
#include <stddef.h>

typedef int unary(int);
static volatile int one = 1;

struct link {
  struct link *next;
};
struct item {
  unary *f;
  struct link links[2];
};
__attribute__((noinline)) static int call(struct link *l, int which)
{
  return ((struct item *)((char *)(l - which) - offsetof(struct item, links)))->f(1);
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return x + k;
  }
  struct item it = {n, {{0}}};
  CHECK(call(&it.links[1], one) == 2);
  CHECK(call(&it.links[one], one) == 2);
}
