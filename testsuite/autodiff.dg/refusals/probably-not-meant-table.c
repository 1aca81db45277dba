/* The result depends on the parameter only through an index. */
/* { dg-do compile } */
/* { dg-warning {\[derivative-zero\]} "" { target *-*-* } 0 } */

static const double curve[] = {0.1, 0.3, 0.7, 0.9};

__attribute__((differentiable)) double table_lookup(double x)
{
  return curve[(int)(3 * x)];
}
