/* A constructor gives its heap closure back through a pointer. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

struct c {
  long k;
  unary *f;
};
static int make(struct c **o, unary *f)
{
  *o = malloc(sizeof **o);
  if (!*o)
    return -1;
  (*o)->f = f;
  return 0;
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return x + k;
  }
  struct c *c;
  if (make(&c, n))
    return 1;
  CHECK(c->f(1) == 2);
  free(c);
}
