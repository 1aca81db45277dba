/* The shadow of a table of row pointers is a table of pointers to the rows' shadows. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double determinant(double **m)
{
  return m[0][0] * m[1][1] - m[0][1] * m[1][0];
}

int main(void)
{
  double top[] = {1, 2}, bottom[] = {3, 5}, *m[] = {top, bottom};
  double dtop[] = {1, 0}, dbottom[] = {10, 0}, *dm[] = {dtop, dbottom};
  double dresult;
  CHECK_CLOSE(determinant_tangent(m, dm, &dresult), -1);
  CHECK_CLOSE(dresult, 5 - 20);

  CHECK_CLOSE(determinant_adjoint(m, dm, 1), -1);
  CHECK(dm[0] == dtop && dm[1] == dbottom);
  CHECK_CLOSE(dtop[0], 1 + 5);
  CHECK_CLOSE(dtop[1], -3);
  CHECK_CLOSE(dbottom[0], 10 - 2);
  CHECK_CLOSE(dbottom[1], 1);
  return 0;
}
