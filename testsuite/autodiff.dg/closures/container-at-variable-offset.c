/* A struct is found from a member by an offset that is known only at run time, and retargeted. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"
#include <stddef.h>

struct item {
  unary *f;
  char name[8];
};
__attribute__((noinline)) static void retarget(char *n, size_t off)
{
  ((struct item *)(n - off))->f = twice;
}
int main(void)
{
  struct item it = {increment, "a"};
  retarget(it.name, offsetof(struct item, name));
  CHECK(it.f(5) == 10);
}
