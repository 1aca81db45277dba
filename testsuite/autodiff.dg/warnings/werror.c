/* -Werror makes errors of both warnings. */
/* { dg-do compile } */
/* { dg-additional-options "-Werror" } */
/* { dg-prune-output "warnings being treated as errors" } */

__attribute__((differentiable)) double truncated(double x)
{
  return (int)x; /* { dg-error {\[derivative-zero\]} } */
}

__attribute__((differentiable)) double delayed(double x)
{
  static double previous;
  double y = x * previous; /* { dg-error {\[derivative-stale\]} } */
  previous = x;
  return y;
}
