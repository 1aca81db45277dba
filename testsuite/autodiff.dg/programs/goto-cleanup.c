/* Each error leaves through its own label, and frees only what was allocated by then. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double geometric_spread(const double *x)
{
  double result = x[0] * x[1];
  double *logs = malloc(3 * sizeof *logs), *gaps;
  if (!logs)
    goto done;
  for (int i = 0; i < 3; i++) {
    if (x[i] <= 0)
      goto free_logs;
    result += logs[i] = log(x[i]);
  }
  if (!(gaps = malloc(2 * sizeof *gaps)))
    goto free_logs;
  for (int i = 0; i < 2; i++) {
    if ((gaps[i] = logs[i + 1] - logs[i]) < 0)
      goto free_gaps;
    result *= gaps[i];
  }
  result += gaps[0] / gaps[1];
free_gaps:
  free(gaps);
free_logs:
  free(logs);
done:
  return result;
}

int main(void)
{
  double rising[] = {0.5, 1.4, 3}, falling[] = {0.5, 1.4, 0.9}, negative[] = {0.5, -1.4, 3};
  CHECK_GRADIENT(geometric_spread, rising);
  CHECK_GRADIENT(geometric_spread, falling);
  CHECK_GRADIENT(geometric_spread, negative);
  return 0;
}
