/* A callee with no body, attribute or rule stands between the input and the result. */
/* { dg-do compile } */

double viscosity(double temperature);

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double friction(const double *x)
{
  double mu = viscosity(x[0]); /* { dg-message "cannot differentiate through" } */
  return mu * x[1];
}
