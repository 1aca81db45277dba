/* An array of unions holds doubles, integers or a pointer at the same offset, and an element changes kind. */
/* { dg-do run } */

#include "check.h"

struct shape {
  enum { CIRCLE, PIXELS, POLYGON } kind;
  union {
    double radius;
    struct {
      int width, height;
    } pixels;
    const double *sides;
  };
};

static double area(const struct shape *shape)
{
  switch (shape->kind) {
  case CIRCLE:
    return M_PI * shape->radius * shape->radius;
  case PIXELS:
    return shape->pixels.width * shape->pixels.height;
  default:
    return shape->sides[0] * shape->sides[1];
  }
}

__attribute__((differentiable)) double coverage(const double *x)
{
  struct shape shapes[] = {{CIRCLE, .radius = x[0]}, {PIXELS, .pixels = {2, 3}}, {POLYGON, .sides = x + 1}};
  double sum = 0;
  for (int i = 0; i < 3; i++) {
    sum += area(&shapes[i]);
    shapes[i].kind = CIRCLE;
    shapes[i].radius = sqrt(sum);
  }
  return area(&shapes[1]) / area(&shapes[2]) + sum;
}

int main(void)
{
  double x[] = {0.7, 1.5, 2.2};
  CHECK_GRADIENT(coverage, x);
  return 0;
}
