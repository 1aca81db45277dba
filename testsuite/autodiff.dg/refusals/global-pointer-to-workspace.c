/* A heap block made before the call, reached through a global pointer, holds active values. */
/* { dg-do compile } */

static double *workspace;

static void fill(const double *x, int n)
{
  for (int i = 0; i < n; i++)
    workspace[i] = x[i] * x[i]; /* { dg-message "cannot differentiate through" } */
}

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double spread(const double *x)
{
  double sum = 0;
  fill(x, 3);
  for (int i = 0; i < 3; i++)
    sum += workspace[i] * x[2 - i];
  return sum;
}
