/* With no budget, a specialization can only take the place of its function. The rest behave as before. */
/* { dg-do run } */
/* { dg-prune-output "missed: " } */
/* { dg-additional-options "-fplugin-arg-libautodiff-closure-growth=0 -fopt-info-optimized-missed -Wl,-z,execstack" } */

#include "check.h"

__attribute__((noinline)) static int once(int (*f)(int))
{
  return f(1);
}
__attribute__((noinline)) int exported(int (*f)(int))
{
  return f(2);
}

int main(void)
{
  int k = 5;
  int add(int x)
  {
    return x + k;
  }
  int multiply(int x)
  {
    return x * k;
  }
  CHECK(once(add) == 6 && exported(multiply) == 10);
}

/* { dg-final { scan-compiler-output {removed the trampoline of 'add'} } } */
/* { dg-final { scan-compiler-output {'multiply' keeps its trampoline[^\n]*does not fit the budget} } } */
