/* { dg-do compile { target x86_64-*-* } } */
/* { dg-additional-options "-m32" } */

__attribute__((differentiable)) double square(double x) { return x * x; } /* { dg-error "64-bit pointers" } */
