/* The callee calls the closure and also stores it. It is called later through the global, and sees the same captures.
 */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"

int (*volatile handler)(int);

__attribute__((noinline)) static int install(int (*candidate)(int))
{
  int probe = candidate(1);
  if (probe > 0)
    handler = candidate;
  return probe;
}

__attribute__((noinline)) static int fire(int event)
{
  return 1 + handler(event);
}

int main(void)
{
  int total = 10;
  int accumulate(int event)
  {
    return total += event;
  }
  int reject(int event)
  {
    return -total * event;
  }
  CHECK(install(accumulate) == 11);
  CHECK(install(reject) == -11);
  total *= 2;
  CHECK(fire(5) == 28);
  CHECK(total == 27 && handler == accumulate);
}
