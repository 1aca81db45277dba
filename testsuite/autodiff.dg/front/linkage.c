/* Derivatives have their primal's linkage, also when a later declaration changes it. */
/* { dg-additional-options "-fPIC -fvisibility=hidden" } */

__attribute__((differentiable)) double hidden(double x)
{
  return x * x;
}
__attribute__((differentiable, visibility("default"))) double exported(double x)
{
  return x * x;
}
__attribute__((differentiable)) double feeble(double x);
__attribute__((weak)) double feeble(double x)
{
  return x * x;
}
__attribute__((differentiable)) static double unused(double x)
{
  return x * x;
}

/* { dg-final { scan-assembler {\.hidden\s+hidden_adjoint} } } */
/* { dg-final { scan-assembler {\.globl\s+exported_tangent} } } */
/* { dg-final { scan-assembler-not {\.hidden\s+exported} } } */
/* { dg-final { scan-assembler {\.weak\s+feeble_tangent} } } */
/* { dg-final { scan-assembler-not {\.globl\s+unused} } } */
