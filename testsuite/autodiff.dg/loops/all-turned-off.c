/* Derivatives are right with no optional transformation. */
/* { dg-do run } */
/* { dg-additional-options "-fopt-info-optimized -fplugin-arg-libautodiff-no-optimize=all" } */
#include "turned-off.c"

/* { dg-final { scan-compiler-output-not {sum of derivatives split} } } */
