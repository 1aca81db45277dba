/* A silenced warning takes its notes with it. */
/* { dg-do compile } */
/* { dg-additional-options "-fplugin-arg-libautodiff-no-warn=derivative-stale" } */
/* { dg-final { scan-compiler-output-not {note:} } } */

__attribute__((differentiable)) double truncated(double x)
{
  return (int)x; /* { dg-warning {\[derivative-zero\]} } */
}

__attribute__((differentiable)) double delayed(double x)
{
  static double previous;
  double y = x * previous;
  previous = x;
  return y;
}
