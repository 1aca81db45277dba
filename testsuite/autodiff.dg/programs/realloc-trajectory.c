/* A trajectory grows by realloc from null until the ball lands, and is then shrunk to fit. */
/* { dg-do run } */

#include "check.h"

struct history {
  double *height;
  size_t count, capacity;
};

static void record(struct history *history, double height)
{
  if (history->count == history->capacity) {
    history->capacity = 2 * history->capacity + 1;
    history->height = realloc(history->height, history->capacity * sizeof(double));
    if (!history->height)
      abort();
  }
  history->height[history->count++] = height;
}

__attribute__((differentiable)) double flight(const double *x)
{
  struct history history = {0};
  for (double height = x[0], speed = x[1]; height > 0; height += 0.05 * speed) {
    record(&history, height);
    speed -= 0.05 * (9.8 + x[2] * speed);
  }
  double *height = realloc(history.height, history.count * sizeof *height), sum = 0;
  for (size_t i = 0; i < history.count; i++)
    sum += height[i] * height[history.count - 1 - i];
  free(height);
  return sum;
}

int main(void)
{
  double x[] = {1.3, 6.1, 0.2};
  CHECK_GRADIENT(flight, x);
  return 0;
}
