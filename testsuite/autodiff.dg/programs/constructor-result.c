/* A constructor returns a struct on the heap that points to a second block. The caller frees both shadows. */
/* { dg-do run } */

#include "check.h"

struct grid {
  int n;
  double spacing, *node;
};

__attribute__((differentiable)) struct grid *new_grid(double length, int n)
{
  struct grid *grid = malloc(sizeof *grid);
  grid->n = n;
  grid->spacing = length / n;
  grid->node = calloc(n + 1, sizeof *grid->node);
  for (int i = 1; i <= n; i++)
    grid->node[i] = pow(i * grid->spacing, 2);
  return grid;
}

static void free_grid(struct grid *grid)
{
  free(grid->node);
  free(grid);
}

__attribute__((differentiable)) double quadrature(const double *x)
{
  struct grid *grid = new_grid(x[0], 5);
  double sum = 0;
  for (int i = 0; i <= grid->n; i++)
    sum += exp(-x[1] * grid->node[i]) * grid->spacing;
  free_grid(grid);
  return sum;
}

int main(void)
{
  struct grid *dgrid, *grid = new_grid_tangent(2, 1, 4, &dgrid);
  CHECK_CLOSE(dgrid->spacing, 0.25);
  for (int i = 0; i <= 4; i++) {
    CHECK_CLOSE(grid->node[i], i * i / 4.0);
    CHECK_CLOSE(dgrid->node[i], i * i / 4.0);
  }
  free_grid(grid);
  free_grid(dgrid);

  double x[] = {1.5, 0.8};
  CHECK_GRADIENT(quadrature, x);
  return 0;
}
