/* One value is stored in neighbouring places, so its adjoint sums them last first. GCC before 13.2 vectorizes such a
   chain of additions wrongly. */
/* { dg-do run } */

#include "check.h"

enum { COUNT = 12, WIDTH = 8 };

struct point {
  double x, y;
};

__attribute__((differentiable, noinline)) void diagonal(double t, struct point *restrict points)
{
  for (int i = 0; i < COUNT; i++)
    points[i].x = points[i].y = t;
}

__attribute__((differentiable, noinline)) void reversed(double t, struct point *restrict points)
{
  for (int i = 0; i < COUNT; i++)
    points[i].y = points[i].x = t;
}

__attribute__((differentiable, noinline)) void rows(double t, double (*restrict table)[WIDTH])
{
  for (int i = 0; i < COUNT; i++)
    for (int j = 0; j < WIDTH; j++)
      table[i][j] = t;
}

struct particle {
  double position[2], charge, mass;
};

__attribute__((differentiable, noinline)) void placed(double t, double *restrict y, int n)
{
  struct particle particles[COUNT];
  for (int i = 0; i < COUNT; i++)
    particles[i] = (struct particle){{t, t}, 1, y[i] / 2};
  for (int i = 0; i < n; i++)
    y[i] += particles[i].mass * particles[i].position[n % 2];
}

static double weights[COUNT * WIDTH];

static double set_weights(int count)
{
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += weights[i] = i * i;
  return sum;
}

int main(void)
{
  static double data[COUNT * WIDTH];
  double slopes[4] = {0}, sum = set_weights(2 * COUNT);
  diagonal_adjoint(1, &slopes[0], (struct point *)data, (struct point *)weights);
  CHECK_CLOSE(slopes[0], sum);
  set_weights(2 * COUNT);
  reversed_adjoint(1, &slopes[1], (struct point *)data, (struct point *)weights);
  CHECK_CLOSE(slopes[1], sum);
  sum = set_weights(COUNT * WIDTH);
  rows_adjoint(1, &slopes[2], (double(*)[WIDTH])data, (double(*)[WIDTH])weights);
  CHECK_CLOSE(slopes[2], sum);
  sum = set_weights(COUNT);
  placed_adjoint(1, &slopes[3], data, weights, COUNT);
  CHECK_CLOSE(slopes[3], sum / 2);
  return 0;
}
