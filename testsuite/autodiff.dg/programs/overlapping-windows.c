/* An output overlaps its input at an offset, in either direction, and the shadows overlap in the same way. */
/* { dg-do run } */

#include "check.h"

__attribute__((differentiable)) void blend(double *out, const double *in, int n)
{
  for (int i = 0; i < n; i++)
    out[i] = in[i] * in[i + 1] + sin(out[i]);
}

static const double weight[] = {1, -2, 0.5, 3, -1, 2};

static double weighted(const double *x, int to, int from)
{
  double buffer[6], sum = 0;
  for (int i = 0; i < 6; i++)
    buffer[i] = x[i];
  blend(buffer + to, buffer + from, 3);
  for (int i = 0; i < 6; i++)
    sum += weight[i] * buffer[i];
  return sum;
}

int main(void)
{
  double x[] = {0.7, -1.1, 0.4, 1.3, 0.9, -0.5};
  for (int to = 0; to <= 3; to++)
    for (int from = 0; from <= 2; from++) {
      double buffer[6], shadow[6], total = 0, slope = 0;
      for (int i = 0; i < 6; i++)
        buffer[i] = x[i], shadow[i] = weight[i];
      blend_adjoint(buffer + to, shadow + to, buffer + from, shadow + from, 3);
      for (int i = 0; i < 6; i++) {
        CHECK_SLOPE(shadow[i], weighted(x, to, from), x[i]);
        total += (i + 1) * shadow[i];
        buffer[i] = x[i], shadow[i] = i + 1;
      }
      blend_tangent(buffer + to, shadow + to, buffer + from, shadow + from, 3);
      for (int i = 0; i < 6; i++)
        slope += weight[i] * shadow[i];
      CHECK_CLOSE(slope, total);
    }
  return 0;
}
