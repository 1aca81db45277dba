/* A struct is found from an array by an index that is negative only at run time, and retargeted. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"

static volatile int one = 1;

struct link {
  struct link *next;
};
struct item {
  unary *f;
  struct link links[2];
};
__attribute__((noinline)) static void set(struct link *l, long back)
{
  ((struct item *)(l + back))->f = twice;
}
int main(void)
{
  struct item it = {increment, {{0}}};
  set(it.links, -one);
  CHECK(it.f(5) == 10);
}
