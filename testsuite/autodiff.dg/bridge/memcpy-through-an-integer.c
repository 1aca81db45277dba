/* Two floats go through a uint64_t, and two doubles through an __int128, by memcpy. */
/* { dg-do run } */

#include <stdint.h>
#include <string.h>
#include "check.h"

__attribute__((differentiable)) double f(const double *x)
{
  double a[2] = {x[0] * x[1], x[2]}, b[2];
  unsigned __int128 wide;
  memcpy(&wide, a, 16);
  memcpy(b, &wide, 16);
  return b[0] * b[1];
}

__attribute__((differentiable)) float g(float a, float b)
{
  float p[2] = {a * b, a}, q[2];
  uint64_t word;
  memcpy(&word, p, 8);
  memcpy(q, &word, 8);
  return q[0] * q[1];
}

__attribute__((differentiable)) float chosen(const float *a, const float *b, int is_first)
{
  float q[2];
  uint64_t word;
  if (is_first)
    memcpy(&word, a, 8);
  else
    memcpy(&word, b, 8);
  memcpy(q, &word, 8);
  return q[0] * q[1];
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(f, x);
  float slope;
  g_tangent(2, 1, 3, 0, &slope);
  CHECK_CLOSE(slope, 12);
  float a[] = {2, 3}, b[] = {5, 7}, da[2] = {0}, db[2] = {0};
  chosen_adjoint(a, da, b, db, 0, 1);
  CHECK(da[0] == 0 && db[0] == 7 && db[1] == 5);
  return 0;
}
