/* Independent choices are merged, and where that cannot be done the checker goes on with what is left. */
/* { dg-options "-fopt-info-ipa-missed" } */
#include "library.h"

#include <setjmp.h>

#define FOUR(DO, n) DO(n##0); DO(n##1); DO(n##2); DO(n##3)
#define TWENTY(DO) FOUR(DO, 1); FOUR(DO, 2); FOUR(DO, 3); FOUR(DO, 4); FOUR(DO, 5)
#define MAYBE(n) Item *item##n = work() ? make(n) : NULL
#define SURELY(n) if (!(item##n = make(n))) goto out
#define DECLARE(n) Item *item##n = NULL
#define DROP(n) if (item##n) drop(item##n)
#define FLAGGED(n) int mine##n = work(); Item *item##n = mine##n ? make(n) : a
#define DROP_IF(n) if (mine##n) drop(item##n)

int optional(void)
{
  Item *kept = make(0);
  TWENTY(MAYBE);
  TWENTY(DROP);
  return value_of(kept); /* { dg-warning "'kept' is leaked" } */
}

void ladder(void)
{
  TWENTY(DECLARE);
  TWENTY(SURELY);
out:
  item53 = NULL;
  TWENTY(DROP);
} /* { dg-warning "'item53' is leaked" } */

int too_many(Item *a)
{
  Item *kept = make(0);
  TWENTY(FLAGGED);
  TWENTY(DROP_IF);
  return value_of(kept); /* { dg-warning "'kept' is leaked" } */
}

void jumps(jmp_buf place)
{
  Item *volatile item = NULL;
  if (setjmp(place) == 0)
    item = make(1), work();
  drop(item);
}
/* { dg-final { scan-compiler-output "not fully checked in 'too_many': it has too many paths" } } */
/* { dg-final { scan-compiler-output "not fully checked in 'jumps': a 'longjmp'" } } */
/* { dg-final { scan-compiler-output-times "not fully checked" 2 } } */
