/* Bit-fields next to the data steer a sweep and are changed by it, once. */
/* { dg-do run } */

#include "check.h"

struct cell {
  unsigned fixed : 1, visits : 3;
  signed bias : 4;
  double value;
};

__attribute__((differentiable)) double sweep(struct cell *cells, int n)
{
  double sum = 0;
  for (int pass = 0; pass < 2; pass++)
    for (int i = 1; i < n; i++) {
      if (!cells[i].fixed)
        cells[i].value = sin(cells[i - 1].value * cells[i].value) + 0.1 * cells[i].bias;
      sum += ++cells[i].visits * cells[i].value;
      cells[i].fixed ^= i & 1;
    }
  return sum;
}

static struct cell *reset(struct cell *cells, const double *x)
{
  for (int i = 0; i < 4; i++)
    cells[i] = (struct cell){.fixed = i == 3, .bias = i - 2, .value = x[i]};
  return cells;
}

int main(void)
{
  double x[] = {0.5, 1.2, -0.8, 0.9}, slope;
  struct cell cells[4], dcells[4] = {0}, direction[4] = {[1] = {1, 7, -3, 1}};
  sweep_adjoint(reset(cells, x), dcells, 4, 1);
  CHECK(cells[1].visits == 2 && !cells[1].fixed && cells[3].fixed && cells[1].bias == -1);
  for (int i = 0; i < 4; i++)
    CHECK_SLOPE(dcells[i].value, sweep(reset(cells, x), 4), x[i]);
  sweep_tangent(reset(cells, x), direction, 4, &slope);
  CHECK_CLOSE(slope, dcells[1].value);
  return 0;
}
