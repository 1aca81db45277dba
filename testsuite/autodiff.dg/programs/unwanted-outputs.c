/* A null shadow for a value, for an output that is not read back, or for the result asks for nothing. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double drag(double speed, double area, double *power)
{
  double force = 0.6 * area * speed * speed;
  *power = force * speed;
  return force;
}

int main(void)
{
  double power, dpower = 7, darea = 0, slope;
  CHECK_CLOSE(drag_tangent(10, 1, 2, 0, &power, NULL, &slope), 120);
  CHECK_CLOSE(slope, 24);
  CHECK_CLOSE(power, 1200);

  CHECK_CLOSE(drag_tangent(10, 1, 2, 0, &power, &dpower, NULL), 120);
  CHECK_CLOSE(dpower, 360);

  CHECK_CLOSE(drag_adjoint(10, NULL, 2, &darea, &power, NULL, 1), 120);
  CHECK_CLOSE(darea, 60);

  dpower = 1;
  drag_adjoint(10, NULL, 2, &darea, &power, &dpower, 0);
  CHECK_CLOSE(darea, 660);
  CHECK(dpower == 0);
  return 0;
}
