/* A header is found from its flexible array, after arithmetic, and retargeted. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"
#include <stddef.h>

static volatile int one = 1;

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
