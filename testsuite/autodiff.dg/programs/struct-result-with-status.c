/* A result holds an array, a float and integers. Only its floating-point fields are seeded. */
/* { dg-do run } */

#include "check.h"

struct roots {
  int count;
  double at[2];
  float gap;
  char real;
};

__attribute__((differentiable)) struct roots solve(double b, double c)
{
  struct roots roots = {0};
  double discriminant = b * b - 4 * c;
  if (discriminant < 0)
    return roots;
  roots.real = 1;
  roots.gap = sqrt(discriminant);
  for (int sign = -1; sign <= 1; sign += 2)
    roots.at[roots.count++] = (sign * sqrt(discriminant) - b) / 2;
  return roots;
}

int main(void)
{
  /* The roots are 1 and 3. Each moves by -(root db + dc) / (2 root + b). */
  struct roots slope, roots = solve_tangent(-4, 1, 3, 2, &slope);
  CHECK(roots.count == 2 && roots.real == 1);
  CHECK_CLOSE(slope.at[0], 1.5);
  CHECK_CLOSE(slope.at[1], -2.5);
  CHECK_CLOSE(slope.gap, -4);

  double db = 0, dc = 0;
  struct roots seed = {-5, {1, 10}, 100, 42};
  CHECK_CLOSE(solve_adjoint(-4, &db, 3, &dc, seed).at[1], 3);
  CHECK_CLOSE(db, 0.5 - 15 - 200);
  CHECK_CLOSE(dc, 0.5 - 5 - 100);

  db = dc = 0;
  CHECK(solve_adjoint(1, &db, 3, &dc, seed).count == 0);
  CHECK(db == 0 && dc == 0);
  return 0;
}
