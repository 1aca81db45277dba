/* Code that is kept only to be checked is still dropped, and GCC still calls it unused. */
/* { dg-options "-Wall" } */
/* { dg-additional-runs "lto collect sanitize" } */
#include "library.h"

static inline int unused_inline(void)
{
  return value_of(make(1)); /* { dg-warning "ownership-leak" } */
}

static void unused_static(void) /* { dg-warning "defined but not used" } */
{
  drop(make(1));
}
/* { dg-final { scan-assembler-not "unused_inline:" } } */
