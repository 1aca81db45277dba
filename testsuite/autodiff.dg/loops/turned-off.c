/* `no-optimize` turns off the transformations that it names, and no others. */
/* { dg-do run } */
/* { dg-skip-if "loops are left as they are" { *-*-* } { "-O0" } } */
/* { dg-additional-options "-ffp-contract=off -fopt-info-optimized" } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-optimize=gather -fplugin-arg-libautodiff-no-optimize=lanes" } */
#include "gather.c"

/* { dg-final { scan-compiler-output {loop in a derivative vectorized} } } */
/* { dg-final { scan-compiler-output-not {neighbours gathered} } } */
