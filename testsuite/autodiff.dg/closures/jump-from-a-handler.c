/* A signal handler jumps back from a call that GCC gives no such edge, while a closure is retargeted. */
/* { dg-do run } */
/* { dg-skip-if "GCC itself drops the store" { *-*-* } { "-O2" "-O3" } } */

#include "check.h"

#include <setjmp.h>
#include <signal.h>

struct closure {
  int (*call)(int);
};

static sigjmp_buf landing;

static void jump_back(int signal)
{
  siglongjmp(landing, signal);
}

int main(void)
{
  int step = 1;
  int increment(int x)
  {
    return x + step;
  }
  int twice(int x)
  {
    return 2 * step * x;
  }
  struct closure *closure = malloc(sizeof *closure);
  closure->call = increment;
  signal(SIGUSR1, jump_back);
  if (!sigsetjmp(landing, 1)) {
    closure->call = twice;
    raise(SIGUSR1);
    closure->call = increment;
  }
  CHECK(closure->call(5) == 10);
  free(closure);
}
