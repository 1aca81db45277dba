/* Copies carry derivatives, overlapping moves shift them, and memset ends them. */
/* { dg-do run } */

#include <string.h>
#include "check.h"

__attribute__((differentiable)) double sliding_window(const double *x)
{
  double window[4], sum = 0;
  memcpy(window, x, sizeof window);
  for (int kept = 3; kept > 0; kept--) {
    double newest = window[0] * window[3] + window[1];
    memmove(window + 1, window, kept * sizeof *window);
    window[0] = newest;
    sum += window[1] * window[2];
  }
  memmove(window, window + 1, 3 * sizeof *window);
  memset(window + 1, 0, sizeof *window);
  return sum + window[0] * window[2] + window[1] * x[0] + window[1];
}

int main(void)
{
  double x[] = {0.5, -1.2, 0.8, 1.4};
  CHECK_GRADIENT(sliding_window, x);
  return 0;
}
