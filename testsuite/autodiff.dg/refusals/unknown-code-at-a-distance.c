/* Unknown code may write memory that is not among its arguments, or that they only lead to. */
/* { dg-do compile } */

#include <stdlib.h>

/* A solver leaves its result behind a public pointer. */
double *solution;
void solve(double parameter);

void allocate_solution(void)
{
  solution = calloc(1, sizeof *solution);
}

__attribute__((differentiable)) double behind_global(const double *x) /* { dg-error "not differentiable" } */
{
  solve(x[0]); /* { dg-message "'solve': it may write memory, on which an output depends" } */
  return *solution * x[1];
}

/* A library was given a buffer before the call. */
static double integrals[4];
void register_buffer(double *buffer);
void integrate(double limit);

void register_integrals(void)
{
  register_buffer(integrals);
}

__attribute__((differentiable)) double in_registered_buffer(const double *x) /* { dg-error "not differentiable" } */
{
  integrate(x[0]); /* { dg-message "'integrate': it may write 'integrals'" } */
  return integrals[0] * x[1];
}

/* A plan knows the buffers that are kept beside it. */
struct transform {
  struct plan *plan;
  double *in, *out;
};

void execute(const struct plan *plan);

/* { dg-error "not differentiable" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double through_plan(double x, struct transform *transform)
{
  transform->in[0] = x;
  execute(transform->plan); /* { dg-message "'execute': it may write 'transform'" } */
  return transform->out[0];
}

/* A pointer to a const view protects the view, not its data. */
struct view {
  int count;
  double *data;
};

void square_in_place(const struct view *view);

__attribute__((differentiable)) double through_local_view(const double *x) /* { dg-error "not differentiable" } */
{
  double products[] = {x[0] * x[1]};
  struct view view = {1, products};
  square_in_place(&view); /* { dg-message "'square_in_place': it may write 'products'" } */
  return products[0];
}

__attribute__((differentiable)) double through_listed_view(struct view *view) /* { dg-error "not differentiable" } */
{
  square_in_place(view); /* { dg-message "'square_in_place': it may write 'view'" } */
  return view->data[0];
}

/* A driver calls a public function of this file by name. */
static double current, square;
void drive(void);

void step(void) /* { dg-message "it may let 'step' run" } */
{
  square = current * current;
}

__attribute__((differentiable)) double through_driver(double x) /* { dg-error "not differentiable" } */
{
  current = x;
  drive(); /* { dg-message "'drive': it may write 'square'" } */
  return square * x;
}

__attribute__((differentiable)) double cleared_before_driver(double x) /* { dg-error "not differentiable" } */
{
  current = x;
  square = 0;
  drive(); /* { dg-message "'drive': it may write 'square'" } */
  return square * x;
}
