/* A static and its shadow are indexed in step, and a pointer alternates between the static and a parameter. GCC's
   induction variables then find the index from the shadow's address, which must not mislead its alias analysis. */
/* { dg-do run } */

#include "check.h"

static double state[33];

__attribute__((differentiable("b", "y"), noinline)) double f(double b, double *y, const double *k, int m)
{
  for (int i = 0; i < 33; i++)
    state[i] = k[i] / 2;
  double total = 0;
  for (int at = 0; at < 3; at++) {
    for (int step = 0; step < m; step++) {
      double *front = y, *back = state;
      for (int swap = 0; swap < m; swap++) {
        front[at] = 0.0303 * m;
        double *held = front;
        front = back;
        back = held;
      }
      state[at] += 0.125 * -(state[at] * b);
    }
    double sum = 0;
    for (int i = 0; i < 33; i++)
      sum += k[i] * state[i];
    total += sum;
  }
  return total;
}

int main(void)
{
  double y[3] = {0}, dy[3] = {0}, k[33], b = 0.7, slope;
  for (int i = 0; i < 33; i++)
    k[i] = 0.1 * i + 0.3;
  double value = f(b, y, k, 3);
  CHECK_CLOSE(f_tangent(b, 1, y, dy, k, 3, &slope), value);
  CHECK_SLOPE(slope, f(b, y, k, 3), b);
  return 0;
}
