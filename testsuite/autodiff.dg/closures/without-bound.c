/* Each level wraps the closure of the last, so specializing must stop. */
/* { dg-do run } */
/* { dg-prune-output "missed: " } */
/* { dg-additional-options "-fopt-info-missed -Wl,-z,execstack" } */

#include "check.h"

static long wrap(long (*inner)(long), int depth)
{
  long outer(long x)
  {
    return 2 * inner(x) + depth;
  }
  return depth ? wrap(outer, depth - 1) : inner(1);
}

int main(void)
{
  long offset = 1;
  long start(long x)
  {
    return x + offset;
  }
  long expected = 2;
  for (int depth = 20; depth > 0; depth--)
    expected = 2 * expected + depth;
  CHECK(wrap(start, 20) == expected);
}

/* { dg-final { scan-compiler-output {'outer' keeps its trampoline[^\n]*nests closures without bound} } } */
