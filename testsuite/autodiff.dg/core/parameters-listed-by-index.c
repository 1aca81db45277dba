/* Only listed parameters get shadows, and a listed void pointer gets one too. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable(1, 3))) double misfit(double slope, const double *data, void *context)
{
  const double *offset = context;
  double residual = slope * data[0] + *offset - data[1];
  return residual * residual;
}

int main(void)
{
  double data[] = {2, 4}, offset = 1, doffset = 10, dresult;
  CHECK_CLOSE(misfit_tangent(3, 1, data, &offset, &doffset, &dresult), 9);
  CHECK_CLOSE(dresult, 12 + 60);

  double dslope = 0;
  doffset = 0;
  CHECK_CLOSE(misfit_adjoint(3, &dslope, data, &offset, &doffset, 1), 9);
  CHECK_CLOSE(dslope, 12);
  CHECK_CLOSE(doffset, 6);
  return 0;
}
