/* A nested function jumps out to its parent after changing an active value. */
/* { dg-do compile } */

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double bounded_sum(const double *x)
{
  __label__ full;
  double sum = 0;

  void add(double term)
  {
    sum += term * term;
    if (sum > 2)
      goto full; /* { dg-message "cannot differentiate through" } */
  }

  for (int i = 0; i < 3; i++)
    add(x[i]);
full:
  return sum;
}
