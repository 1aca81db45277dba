/* A struct that points to its data; the count in its shadow is never read. */
/* { dg-do run } */

#include "check.h"

struct layer {
  int count;
  double *weight;
  double bias;
};

__attribute__((differentiable)) double response(const struct layer *layer)
{
  double sum = layer->bias;
  for (int i = 0; i < layer->count; i++)
    sum += (i + 1) * layer->weight[i];
  return sum * sum;
}

int main(void)
{
  double weight[] = {1, 2}, dweight[] = {1, 1}, dresult;
  struct layer layer = {2, weight, 0.5}, dlayer = {-12345, dweight, 2};
  CHECK_CLOSE(response_tangent(&layer, &dlayer, &dresult), 30.25);
  CHECK_CLOSE(dresult, 11 * (1 + 2 + 2));

  CHECK_CLOSE(response_adjoint(&layer, &dlayer, 1), 30.25);
  CHECK_CLOSE(dweight[0], 1 + 11);
  CHECK_CLOSE(dweight[1], 1 + 22);
  CHECK_CLOSE(dlayer.bias, 2 + 11);
  return 0;
}
