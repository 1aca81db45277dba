/* A choice of callees at calls that have other ways out: a cleanup, `longjmp`, and a target that does not return. */
/* { dg-do run } */
/* { dg-additional-options "-fexceptions" } */
/* { dg-final { check-all-direct } } */

#include "check.h"

#include <setjmp.h>

typedef int unary(int);
static jmp_buf landing;
static volatile int mode;

__attribute__((noreturn)) static int leave(int x)
{
  longjmp(landing, x);
}
__attribute__((const)) static int square(int x)
{
  return x * x;
}
static void finish(unary **last)
{
  (*last)(100);
}

__attribute__((noinline)) static int guarded(unary *f, unary *at_exit)
{
  __attribute__((cleanup(finish))) unary *last = at_exit;
  if (setjmp(landing))
    return -1;
  return f(3);
}

int main(void)
{
  int total = 0;
  int add(int x)
  {
    return total += x;
  }
  int subtract(int x)
  {
    return total -= x;
  }
  unary *const choices[] = {leave, square, add, subtract};
  const int expected[] = {-1, 9, 203, 300};
  for (mode = 0; mode < 4; mode++)
    CHECK(guarded(choices[mode], add) == expected[mode]);
  CHECK(total == 400);
}
