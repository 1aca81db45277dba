/* No other unit could define this derivative. */

__attribute__((differentiable)) static double missing(double x); /* { dg-error "'missing' has no body" } */
/* { dg-prune-output "never defined" } */

double slope(double x)
{
  double dresult;
  missing_tangent(x, 1, &dresult);
  return dresult;
}
