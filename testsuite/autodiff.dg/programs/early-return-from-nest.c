/* A search returns from three loops deep, from two, or not at all. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) double first_contact(const double *x)
{
  double travelled = 0;
  for (int step = 1; step <= 4; step++)
    for (int i = 0; i < 3; i++) {
      for (int j = 0; j < i; j++) {
        double gap = fabs(x[i] - x[j]) - 0.25 * step * x[3];
        if (gap < 0)
          return travelled * gap;
        travelled += sqrt(gap);
      }
      if (travelled > 12)
        return log(travelled) * x[i];
    }
  return travelled;
}

int main(void)
{
  double touching[] = {0, 1.3, 2.1, 1.2}, distant[] = {0.5, 7, 19, 1}, slow[] = {0, 0.4, 0.9, 0.1};
  CHECK_GRADIENT(first_contact, touching);
  CHECK_GRADIENT(first_contact, distant);
  CHECK_GRADIENT(first_contact, slow);
  return 0;
}
