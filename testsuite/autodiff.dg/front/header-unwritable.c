/* { dg-additional-options "-fplugin-arg-libautodiff-header=missing/out.h" } */
/* { dg-error "cannot write the header 'missing/out.h'" "" { target *-*-* } 0 } */

__attribute__((differentiable)) double f(double x);
