/* A mistaken option is an error that names the nearest valid one. */

/* { dg-additional-options "-fplugin-arg-libautodiff-haeder=x.h" } */
/* { dg-error "did you mean 'header'" "name" { target *-*-* } 0 } */
/* { dg-additional-options "-fplugin-arg-libautodiff-dump=tap" } */
/* { dg-error "did you mean 'tape'" "value" { target *-*-* } 0 } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-warn=derivative-stael" } */
/* { dg-error "did you mean 'derivative-stale'" "tag" { target *-*-* } 0 } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-optimize=lane" } */
/* { dg-error "did you mean 'lanes'" "transformation" { target *-*-* } 0 } */
/* { dg-additional-options "-fplugin-arg-libautodiff-tape-cache=-1" } */
/* { dg-error "whole number of megabytes" "number" { target *-*-* } 0 } */
/* { dg-additional-options "-fplugin-arg-libautodiff-header" } */
/* { dg-error "needs a value" "missing" { target *-*-* } 0 } */
/* { dg-additional-options "-fplugin-arg-libautodiff-help=me" } */
/* { dg-error "takes no value" "extra" { target *-*-* } 0 } */
