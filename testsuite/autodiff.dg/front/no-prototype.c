/* The parameters must be known from this declaration or an earlier one. */
/* { dg-additional-options "-std=gnu89" } */

__attribute__((differentiable)) double unknown(); /* { dg-error "with a prototype" } */

double known(double x);
__attribute__((differentiable)) double known();
