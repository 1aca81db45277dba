/* Shadows of two-dimensional and variably sized array parameters have the same rows. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void transform(int n, const double rotation[2][2], const double points[n][2],
                                               double moved[restrict 2][n])
{
  for (int i = 0; i < n; i++)
    for (int row = 0; row < 2; row++)
      moved[row][i] = rotation[row][0] * points[i][0] + rotation[row][1] * points[i][1];
}

int main(void)
{
  const double rotation[2][2] = {{1, 2}, {3, 4}}, points[3][2] = {{1, -1}, {0.5, 2}, {3, 0}};
  double moved[2][3], dmoved[2][3] = {{0, 1, 0}, {0, 0, 10}}, drotation[2][2] = {0}, dpoints[3][2] = {0};
  transform_adjoint(3, rotation, drotation, points, dpoints, moved, dmoved);
  CHECK(moved[0][1] == 4.5 && moved[1][2] == 9 && dmoved[0][1] == 0 && dmoved[1][2] == 0);
  CHECK(drotation[0][0] == 0.5 && drotation[0][1] == 2 && drotation[1][0] == 30 && drotation[1][1] == 0);
  CHECK(dpoints[0][0] == 0 && dpoints[1][0] == 1 && dpoints[1][1] == 2 && dpoints[2][0] == 30 && dpoints[2][1] == 40);

  transform_tangent(3, rotation, NULL, points, (const double[3][2]){[1] = {1, 1}}, moved, dmoved);
  CHECK(dmoved[0][0] == 0 && dmoved[0][1] == 3 && dmoved[1][1] == 7 && dmoved[1][2] == 0);
  return 0;
}
