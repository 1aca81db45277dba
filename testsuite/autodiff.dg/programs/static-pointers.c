/* Static pointers lead to static arrays from their initializers, or to a block that the same call allocates. */
/* { dg-do run } */

#include "check.h"

static double front[4], back[4], *current = front, *next = back, *block;
static double *const ends[] = {front + 4, back + 4, front, back};

/* An odd number of steps leaves the two exchanged for the next call. */
__attribute__((differentiable)) double exchanged(const double *x)
{
  for (int i = 0; i < 4; i++)
    current[i] = x[i];
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < 4; i++)
      next[i] = sin(current[i]) * current[(i + 1) % 4];
    double *old = current;
    current = next;
    next = old;
  }
  return current[0] + current[2];
}

__attribute__((differentiable)) double from_either_end(const double *x)
{
  for (int i = 0; i < 4; i++) {
    front[i] = x[i] * x[0];
    back[i] = sin(x[i]);
  }
  double sum = 0;
  for (int i = 0; i < 20; i++)
    sum += i * ends[i % 4][i % 4 < 2 ? -1 : 1];
  return sum;
}

__attribute__((differentiable)) double allocated_here(const double *x)
{
  if (x[0] < 0)
    return 0;
  block = malloc(4 * sizeof *block);
  for (int i = 0; i < 4; i++)
    block[i] = x[i] * x[i];
  double product = block[0] * block[3];
  free(block);
  return product;
}

static double cells[30][4], *rows[30];

__attribute__((differentiable)) double set_up_once(const double *x)
{
  if (!rows[0])
    for (int i = 0; i < 30; i++)
      rows[i] = cells[i];
  for (int i = 0; i < 120; i++)
    rows[i / 4][i % 4] = x[i % 3] * x[i % 4];
  return rows[1][1] * cells[2][3];
}

int main(void)
{
  double x[] = {1.5, -0.7, 2.1, 0.4};
  CHECK_GRADIENT(exchanged, x);
  CHECK_GRADIENT(from_either_end, x);
  CHECK_GRADIENT(allocated_here, x);
  CHECK_GRADIENT(set_up_once, x);
  return 0;
}
