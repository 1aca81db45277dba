/* A union names the same doubles as fields and as an array, and is passed and returned by value. */
/* { dg-do run } */

#include "check.h"

typedef union {
  struct {
    double x, y, z;
  };
  double axis[3];
} vector;

static vector cross(vector a, vector b)
{
  vector product;
  for (int i = 0; i < 3; i++)
    product.axis[i] = a.axis[(i + 1) % 3] * b.axis[(i + 2) % 3] - a.axis[(i + 2) % 3] * b.axis[(i + 1) % 3];
  return product;
}

__attribute__((differentiable)) double torque(const double *x)
{
  vector arm = {.x = x[0], .y = x[1], .z = x[2]}, field = {.axis = {x[3], 1, x[0] * x[3]}};
  vector turn = cross(arm, cross(field, arm));
  return turn.x + turn.y * turn.z;
}

int main(void)
{
  double x[] = {0.4, -1.1, 0.8, 1.6};
  CHECK_GRADIENT(torque, x);
  return 0;
}
