/* The result depends on what was stored in the element, not on what it held before. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double store_square(double *array, double x)
{
  array[0] = x * x;
  return array[0];
}

int main(void)
{
  double array[] = {3, 4}, darray[] = {0, 0}, dx = 0;
  CHECK_CLOSE(store_square_adjoint(array, darray, 5, &dx, 1), 25);
  CHECK(array[0] == 25 && array[1] == 4);
  CHECK_CLOSE(darray[0], 0);
  CHECK_CLOSE(darray[1], 0);
  CHECK_CLOSE(dx, 10);

  double again[] = {3, 4}, direction[] = {7, 8}, dresult;
  CHECK_CLOSE(store_square_tangent(again, direction, 5, 1, &dresult), 25);
  CHECK_CLOSE(dresult, 10);
  CHECK_CLOSE(direction[0], 10);
  CHECK_CLOSE(direction[1], 8);
  return 0;
}
