/* A copy of unknown size runs on from the array that starts a struct. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"
#include <string.h>

struct item {
  char tag[8];
  unary *f;
};
__attribute__((noinline)) static void copy(void *a, const void *b, size_t n)
{
  memcpy(a, b, n);
}
int main(void)
{
  struct item a = {"a", increment}, b = {"b", twice};
  copy(a.tag, b.tag, sizeof a);
  CHECK(a.f(5) == 10);
}
