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

/* The floats are behind a pointer that only the callee follows. */
struct profile {
  double *temperatures;
};

double mean_viscosity(const struct profile *profile);

__attribute__((differentiable)) double drag(const struct profile *profile) /* { dg-error "is not differentiable" } */
{
  return mean_viscosity(profile); /* { dg-message "its result may depend on a listed parameter" } */
}
