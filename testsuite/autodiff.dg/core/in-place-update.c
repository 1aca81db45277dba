/* After the adjoint, memory holds the new values and the shadow the adjoint of the old ones. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void running_product(double *v, int n)
{
  for (int i = 1; i < n; i++)
    v[i] *= v[i - 1];
}

int main(void)
{
  double v[] = {2, 3, 5}, dv[] = {1, 0, 1};
  running_product_tangent(v, dv, 3);
  CHECK(v[0] == 2 && v[1] == 6 && v[2] == 30);
  CHECK_CLOSE(dv[0], 1);
  CHECK_CLOSE(dv[1], 3);
  CHECK_CLOSE(dv[2], 15 + 6);

  double w[] = {2, 3, 5}, dw[] = {100, 10, 1};
  running_product_adjoint(w, dw, 3);
  CHECK(w[0] == 2 && w[1] == 6 && w[2] == 30);
  CHECK_CLOSE(dw[0], 100 + 30 + 15);
  CHECK_CLOSE(dw[1], 20 + 10);
  CHECK_CLOSE(dw[2], 6);
  return 0;
}
