/* The same array is passed as input and as output, and so is its shadow. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void multiply(double *out, const double *a, const double *b, int n)
{
  for (int i = 0; i < n; i++)
    out[i] = a[i] * b[i];
}

int main(void)
{
  double v[] = {3, -2}, dv[] = {1, 10};
  multiply_tangent(v, dv, v, dv, v, dv, 2);
  CHECK(v[0] == 9 && v[1] == 4);
  CHECK_CLOSE(dv[0], 6);
  CHECK_CLOSE(dv[1], -40);

  double w[] = {3, -2}, dw[] = {1, 10};
  multiply_adjoint(w, dw, w, dw, w, dw, 2);
  CHECK(w[0] == 9 && w[1] == 4);
  CHECK_CLOSE(dw[0], 6);
  CHECK_CLOSE(dw[1], -40);
  return 0;
}
