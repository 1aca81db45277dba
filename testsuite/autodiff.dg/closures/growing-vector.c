/* Closures in a vector that grows by `realloc`. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;
static int twice(int x)
{
  return x * 2;
}

struct c {
  long k;
  unary *f;
};
struct v {
  struct c *a;
  int n;
};
static void push(struct v *v, unary *f)
{
  v->a = realloc(v->a, (v->n + 1) * sizeof *v->a);
  v->a[v->n++] = (struct c){0, f};
}
int main(void)
{
  int k = one;
  int n(int x)
  {
    return x + k;
  }
  struct v v = {0};
  push(&v, n);
  push(&v, twice);
  CHECK(v.a[one].f(v.a[0].f(1)) == 4);
}
