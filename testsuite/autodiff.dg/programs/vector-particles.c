/* Arrays of float vectors are updated in place, with a shuffle and a broadcast. */
/* { dg-do run } */

#include "check.h"

typedef float floats __attribute__((vector_size(16)));
typedef int lanes __attribute__((vector_size(16)));

__attribute__((differentiable)) void advect(floats *position, int n, float step)
{
  for (int i = 0; i < n; i++)
    position[i] += step * position[i] * __builtin_shuffle(position[i], (lanes){1, 2, 3, 0});
}

int main(void)
{
  const floats start[] = {{1, 2, 3, 4}, {-1, 0.5f, 2, -3}}, weight = {1, -2, 3, 0.5f};
  floats position[] = {start[0], start[1]}, dposition[] = {weight, weight};
  float dstep = 0, want = 0;
  advect_adjoint(position, dposition, 2, 0.25f, &dstep);
  for (int i = 0; i < 2; i++)
    for (int k = 0; k < 4; k++) {
      int next = (k + 1) % 4, last = (k + 3) % 4;
      CHECK_CLOSE(position[i][k], start[i][k] * (1 + start[i][next] / 4));
      CHECK_CLOSE(dposition[i][k], weight[k] * (1 + start[i][next] / 4) + weight[last] * start[i][last] / 4);
      want += weight[k] * start[i][k] * start[i][next];
    }
  CHECK_CLOSE(dstep, want);

  floats one = start[0], done = {0};
  advect_tangent(&one, &done, 1, 0.25f, 2);
  for (int k = 0; k < 4; k++)
    CHECK_CLOSE(done[k], 2 * start[0][k] * start[0][(k + 1) % 4]);
  return 0;
}
