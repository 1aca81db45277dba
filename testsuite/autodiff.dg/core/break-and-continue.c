/* Iterations cut short by continue and break contribute only the part that ran. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double fill_budget(const double *x)
{
  double spent = 0, gain = 1;
  for (int i = 0; i < 6; i++) {
    gain += i * x[i];
    if (x[i] < 0)
      continue;
    spent += x[i] * x[i];
    if (spent > 5)
      break;
    gain *= cos(spent);
  }
  return gain * spent;
}

int main(void)
{
  double stops_early[] = {1.1, -0.4, 0.9, 2.5, 0.3, 0.8};
  double stops_at_once[] = {3, 1, 1, 1, 1, 1};
  double runs_out[] = {0.5, 0.6, -0.7, 0.2, 0.9, -0.1};
  CHECK_GRADIENT(fill_budget, stops_early);
  CHECK_GRADIENT(fill_budget, stops_at_once);
  CHECK_GRADIENT(fill_budget, runs_out);
  return 0;
}
