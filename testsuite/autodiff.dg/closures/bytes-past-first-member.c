/* A loop over bytes copies a whole struct from its first member. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"

struct item {
  char tag[8];
  unary *f;
};
__attribute__((noinline)) static void copy(char *a, const char *b, size_t n)
{
  for (size_t i = 0; i < n; i++)
    a[i] = b[i];
}
int main(void)
{
  struct item a = {"a", increment}, b = {"b", twice};
  copy(a.tag, b.tag, sizeof a);
  CHECK(a.f(5) == 10);
}
