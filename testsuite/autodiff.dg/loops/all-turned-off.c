/* Derivatives are right with no optional transformation. */
/* { dg-do run } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-optimized -fplugin-arg-libautodiff-no-optimize=all" } */
#include "gather.c"

/* { dg-final { scan-compiler-output-not {in a derivative} } } */
