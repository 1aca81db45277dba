/* `ownership=error` fails the compile, and `no-warn` silences one tag. */
/* { dg-options "-fplugin-arg-libautodiff-ownership=error -fplugin-arg-libautodiff-no-warn=ownership-leak" } */
#include "library.h"

void faults(Item *given)
{
  make(1);
  drop(given); /* { dg-error "ownership-over-release" } */
}
