/* The header needs nothing before it. */
/* { dg-additional-options "-fplugin-arg-libautodiff-header=model-derivatives.h" } */

typedef struct model {
  double weight;
} Model;
typedef unsigned Count;
enum kind { LINEAR };

__attribute__((differentiable)) double loss(const Model *model, Count n, const double a[n][n], enum kind class);
__attribute__((differentiable)) float *pick(float *p, _Bool (*test)(int, ...));
__attribute__((differentiable)) static double local(double x)
{
  return x;
}

/* { dg-final { scan-file model-derivatives.h {#ifndef AUTODIFF_MODEL_DERIVATIVES_H} } } */
/* { dg-final { scan-file model-derivatives.h {extern "C"} } } */
/* { dg-final { scan-file model-derivatives.h {struct model;} } } */
/* { dg-final { scan-file model-derivatives.h {loss_adjoint\(const struct model \*model, struct model \*dmodel, } } } */
/* { dg-final { scan-file model-derivatives.h {double \(\*da\)\[\], unsigned int class_, double seed\);} } } */
/* { dg-final { scan-file model-derivatives.h {bool \(\*test\)\(int, \.\.\.\), float \*\*dresult\);} } } */
/* { dg-final { scan-file-not model-derivatives.h {pick_adjoint|local} } } */
