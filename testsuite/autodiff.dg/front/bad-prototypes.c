/* A wrong declaration of a derivative is one error, which spells the right one. */

typedef unsigned long Count;

double early_adjoint(double *x, double seed); /* { dg-error "'double early_adjoint.const double \\*x, double \\*dx, Count n, double seed.'" } */
__attribute__((differentiable)) double early(const double *x, Count n);

__attribute__((differentiable)) double late(double x, double dx);
double late_tangent(double x); /* { dg-error "late_tangent.double x, double dx_, double dx, double ddx, double \\*dresult" } */

double local_tangent(double, double, double *); /* { dg-error "static double local_tangent" } */
__attribute__((differentiable)) static double local(double x) { return x; }

__attribute__((differentiable)) double global(double x);
static double global_tangent(double, double, double *); /* { dg-error "'double global_tangent" } */

int taken_tangent; /* { dg-error "wrong declaration" } */
__attribute__((differentiable)) double taken(double x);

void before_tangent(double x, double dx) {} /* { dg-error "the plugin defines it" } */
__attribute__((differentiable)) void before(double x);

__attribute__((differentiable)) static void after(double x) {}
static void after_tangent(double x, double dx) {} /* { dg-error "the plugin defines it" } */
