/* A dump must not reach the assembler. */
/* { dg-do assemble } */
/* { dg-additional-options "-pipe -fplugin-arg-libautodiff-dump=tape" } */

__attribute__((differentiable)) double square(double x)
{
  return x * x;
}

/* { dg-final { scan-compiler-output "tape of 'square'" } } */
