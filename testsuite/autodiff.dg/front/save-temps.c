/* The plugin works when preprocessing is a step of its own. */
/* { dg-additional-options "-save-temps" } */

#ifdef __AUTODIFF__
__attribute__((differentiable)) double square(double x)
{
  return x * x;
}
#endif

/* { dg-final { scan-assembler "square_adjoint:" } } */
