/* A block made during the call is handed to the caller, and outlives the reverse sweep. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double misfit(double level, int n, double **residuals)
{
  double *residual = malloc(n * sizeof *residual), sum = 0;
  for (int i = 0; i < n; i++)
    residual[i] = level * level - i;
  for (int i = 0; i < n; i++)
    sum += residual[i] * residual[i];
  *residuals = residual;
  return sum;
}

int main(void)
{
  double *residuals = NULL, *dresiduals = NULL, slope;
  CHECK_CLOSE(misfit_tangent(2, 1, 3, &residuals, &dresiduals, &slope), 29);
  CHECK_CLOSE(slope, 72);
  CHECK_CLOSE(dresiduals[2], 4);
  free(residuals);
  free(dresiduals);

  double dlevel = 0;
  residuals = dresiduals = NULL;
  CHECK_CLOSE(misfit_adjoint(2, &dlevel, 3, &residuals, &dresiduals, 1), 29);
  CHECK_CLOSE(dlevel, 72);
  CHECK_CLOSE(residuals[2], 2);
  free(residuals);
  free(dresiduals);
  return 0;
}
