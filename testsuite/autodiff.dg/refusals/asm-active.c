/* An active value passes through an asm statement. */
/* { dg-do compile { target x86_64-*-* } } */

/* { dg-error "is not differentiable" "" { target *-*-* } .+2 } */
/* { dg-message "when differentiating" "" { target *-*-* } .+1 } */
__attribute__((differentiable)) double length(const double *x)
{
  double root = x[0] * x[0] + x[1] * x[1];
  __asm__("sqrtsd %0, %0" : "+x"(root)); /* { dg-message "cannot differentiate through" } */
  return root;
}
