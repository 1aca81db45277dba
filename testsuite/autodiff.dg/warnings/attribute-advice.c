/* Errors that say what was probably meant. fixits.exp checks the edits themselves. */

__attribute__((differentiable("wieght"))) double twice(double weight); /* { dg-error "did you mean 'weight'" } */
__attribute__((differentiable(1, 2))) double power(double x, int n); /* { dg-error "remove it from the list" } */

double *early_adjoint(double *, double *); /* { dg-error "'early' has no adjoint" } */
__attribute__((differentiable)) double *early(double *x);
__attribute__((differentiable)) double *late(double *x);
__attribute__((differentiable)) double *called(double *x);
__attribute__((differentiable)) double *own(double *x);
double *late_adjoint(double *, double *); /* { dg-error "'late' has no adjoint" } */
void own_adjoint(double *dx);

/* { dg-prune-output "implicit declaration" } */
void use(double *x, double *dx)
{
  called_adjoint(x, dx); /* { dg-error "'called' has no adjoint" } */
  own_adjoint(dx);
}

void own_adjoint(double *dx)
{
  *dx = 0;
}
