/* `help` lists the options, and those that may repeat do. */
/* { dg-additional-options "-fplugin-arg-libautodiff-help -fplugin-arg-libautodiff-tape-cache=0" } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=tape -fplugin-arg-libautodiff-dump=activity" } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-warn=derivative-zero" } */

int nothing_to_differentiate;

/* { dg-final { scan-compiler-output {-fplugin-arg-libautodiff-dump=activity\|tape} } } */
/* { dg-final { scan-compiler-output {-fplugin-arg-libautodiff-tape-cache=MEGABYTES} } } */
