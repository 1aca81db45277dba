/* Null shadows at each depth freeze a whole model, its table of layers, one layer or one array. */
/* { dg-do run } */

#include "check.h"

struct layer {
  const double *gain, *offset;
};

struct model {
  int depth;
  struct layer **layers;
};

__attribute__((differentiable)) double predict(const struct model *model, double input)
{
  for (int i = 0; i < model->depth; i++)
    input = tanh(*model->layers[i]->gain * input + *model->layers[i]->offset);
  return input;
}

static double weight[] = {0.9, 0.1, -1.3, 0.4}, input = 0.6;
static struct layer first = {weight, weight + 1}, second = {weight + 2, weight + 3};
static struct model model = {2, (struct layer *[]){&first, &second}};
static double dweight[4];

/* Bit i of `trained` says whether the shadow reaches dweight[i]. */
static void check_shadow(struct model *dmodel, unsigned trained)
{
  double dinput = 0, total = 0, slope;
  for (int i = 0; i < 4; i++)
    dweight[i] = 0;
  predict_adjoint(&model, dmodel, input, &dinput, 1);
  CHECK_SLOPE(dinput, predict(&model, input), input);
  for (int i = 0; i < 4; i++) {
    CHECK_SLOPE(dweight[i], (trained >> i & 1) * predict(&model, input), weight[i]);
    total += dweight[i];
    dweight[i] = 1;
  }
  predict_tangent(&model, dmodel, input, 1, &slope);
  CHECK_CLOSE(slope, total + dinput);
}

int main(void)
{
  struct layer dfirst = {dweight, dweight + 1}, dsecond = {dweight + 2, dweight + 3}, dgain = {dweight, NULL};
  check_shadow(&(struct model){0, (struct layer *[]){&dfirst, &dsecond}}, 0xf);
  check_shadow(&(struct model){0, (struct layer *[]){&dgain, &dsecond}}, 0xd);
  check_shadow(&(struct model){0, (struct layer *[]){NULL, &dsecond}}, 0xc);
  check_shadow(&(struct model){0, NULL}, 0);
  check_shadow(NULL, 0);
  return 0;
}
