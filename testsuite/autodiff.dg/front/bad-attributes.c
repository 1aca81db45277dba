/* Each misuse of `differentiable` is one error. */

#define DIFFERENTIABLE __attribute__((differentiable))

struct plan;
struct context { void *data; };

__attribute__((differentiable(2))) double integer(double x, int n); /* { dg-error "parameter 'n': its type 'int'" } */
__attribute__((differentiable(0))) double zero(double x); /* { dg-error "no parameter 0" } */
__attribute__((differentiable(-1))) double negative(double x); /* { dg-error "no parameter -1" } */
__attribute__((differentiable(2))) double beyond(double x); /* { dg-error "no parameter 2" } */
__attribute__((differentiable("y"))) double unknown(double x); /* { dg-error "no parameter named 'y'" } */
__attribute__((differentiable(1.0))) double real(double x); /* { dg-error "takes the positions" } */
DIFFERENTIABLE double incomplete(struct plan *plan); /* { dg-error "list the parameters" } */
DIFFERENTIABLE double untyped(struct context *); /* { dg-error "parameter 1 reaches" } */
DIFFERENTIABLE struct plan result(double x); /* { dg-error "returns incomplete type" } */
DIFFERENTIABLE double variadic(double x, ...); /* { dg-error "variadic" } */
DIFFERENTIABLE double decimal(_Decimal64 *x); /* { dg-error "decimal" } */
DIFFERENTIABLE _Decimal64 decimal_result(double x); /* { dg-error "decimal" } */
DIFFERENTIABLE double variable; /* { dg-error "only to functions" } */
DIFFERENTIABLE typedef double Function(double); /* { dg-error "only to functions" } */

DIFFERENTIABLE double twice(double x);
__attribute__((returns_twice)) double twice(double x); /* { dg-error "returns twice" } */

double earlier(double x) __attribute__((returns_twice));
DIFFERENTIABLE double earlier(double x); /* { dg-error "returns twice" } */

__attribute__((differentiable(1))) double pair(double x, double y); /* { dg-message "first declared" } */
__attribute__((differentiable("a"))) double pair(double a, double b);
DIFFERENTIABLE double pair(double x, double y); /* { dg-error "other parameters" } */
DIFFERENTIABLE double pair_tangent(double, double, double, double *); /* { dg-error "call it from a function" } */

double integer_adjoint(float, int);

double outer(double x)
{
  DIFFERENTIABLE double inner(double y) { return x * y; } /* { dg-error "nested function" } */
  return inner(x) + variadic_tangent(x, 1.0, &x);
}
