/* Silenced warnings do not fail under -Werror. */
/* { dg-do compile } */
/* { dg-additional-options "-Werror -fplugin-arg-libautodiff-no-warn=derivative-zero" } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-warn=derivative-stale" } */

__attribute__((differentiable)) double truncated(double x)
{
  return (int)x;
}

__attribute__((differentiable)) double delayed(double x)
{
  static double previous;
  double y = x * previous;
  previous = x;
  return y;
}
