/* A closure is retargeted through the pointer that `strcpy` returns. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"
#include <string.h>

static volatile int one = 1;

struct c {
  char name[8];
  unary *f;
};
int main(void)
{
  struct c c = {"ab", increment};
  struct c *p = (struct c *)strcpy(c.name, one ? "x" : "yy");
  p->f = twice;
  CHECK(c.f(5) == 10);
}
