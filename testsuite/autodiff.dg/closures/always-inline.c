/* A call stays indirect if its target must be inlined and may not be: in a cycle, or for another processor. */
/* { dg-do run } */
/* { dg-additional-options "-fno-ipa-cp" } */

#include "check.h"

static volatile int one = 1;

__attribute__((always_inline)) static inline int apply(int (*f)(int), int x)
{
  return f(x);
}
__attribute__((always_inline)) static inline int count_down(int x)
{
  return x ? apply(count_down, x - 1) + 1 : 0;
}
__attribute__((always_inline, target("avx2"))) static inline int wide(int x)
{
  return x + 1;
}
__attribute__((noinline)) static int dispatch(int (*f)(int))
{
  return f(1);
}

int main(void)
{
  CHECK(count_down(3 * one) == 3);
  CHECK(!__builtin_cpu_supports("avx2") || dispatch(wide) == 2);
}
