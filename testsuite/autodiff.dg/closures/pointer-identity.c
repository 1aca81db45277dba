/* Callees compare and return closure pointers. One nested function in two live frames is two closures. */
/* { dg-do run } */

#include "check.h"

typedef int unary(int);

static int identity(int x)
{
  return x;
}

__attribute__((noinline)) static int both(unary *f, unary *g, int x)
{
  if (f == identity)
    return -1;
  return f == g ? 1000 + f(x) : f(x) + g(x);
}

__attribute__((noinline)) static unary *larger_at(unary *f, unary *g, int x)
{
  return f(x) > g(x) ? f : g;
}

static void descend(int level, unary *outer)
{
  int add_level(int x)
  {
    return x + level;
  }
  CHECK(both(add_level, add_level, 10) == 1010 + level);
  CHECK(both(add_level, outer, 10) == 20 + 2 * level - 1);
  CHECK(both(identity, add_level, 10) == -1);
  CHECK(larger_at(outer, add_level, 0) == add_level);
  CHECK(larger_at(add_level, outer, 0)(5) == 5 + level);
  if (level < 3)
    descend(level + 1, add_level);
}

int main(void)
{
  descend(1, identity);
}
