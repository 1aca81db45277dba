/* A block gets its type from the member that it is stored in. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

struct c {
  long k;
  unary *f;
};
struct o {
  struct c *c;
};
static void init(struct o *o, unary *f)
{
  o->c = malloc(sizeof *o->c);
  o->c->f = f;
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return x + k;
  }
  struct o o;
  init(&o, n);
  CHECK(o.c->f(1) == 2);
}
