/* Active values are stored behind a parameter that is not listed, and read back. */
/* { dg-do compile } */

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable("x"))) double partial_products(const double *x, double *work, int n)
{
  double sum = 0;
  work[0] = 1;
  for (int i = 0; i < n; i++)
    sum += (work[i + 1] = work[i] * x[i]); /* { dg-message "cannot differentiate through" } */
  return sum;
}
