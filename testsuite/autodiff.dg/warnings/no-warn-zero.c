/* Silencing one tag leaves the other. */
/* { dg-do compile } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-warn=derivative-zero" } */

__attribute__((differentiable)) double truncated(double x)
{
  return (int)x;
}

__attribute__((differentiable)) double delayed(double x)
{
  static double previous;
  double y = x * previous; /* { dg-warning {\[derivative-stale\]} } */
  previous = x;
  return y;
}
