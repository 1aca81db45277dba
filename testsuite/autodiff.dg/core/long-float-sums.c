/* Reading a `float` in a loop reverses to a sum that the source does not have. In `float`, a million equal terms would
   be off by about 1%. */
/* { dg-do run } */

#include "check.h"

enum { STEPS = 1 << 20 };

static const float tenth = 0.1F;
static float tenths[STEPS], outputs[STEPS], weights[STEPS];

__attribute__((differentiable)) double invariant_call(double a)
{
  double sum = 0;
  for (int i = 0; i < STEPS; i++)
    sum += tenth * sqrtf((float)(a * a));
  return sum;
}

__attribute__((differentiable(1))) double product(float a, const float *x)
{
  double sum = 0;
  for (int i = 0; i < STEPS; i++)
    sum += a * x[i];
  return sum;
}

__attribute__((differentiable(1))) double fused(float a, const float *x)
{
  double sum = 0;
  for (int row = 0; row < STEPS; row += 16)
    for (int i = row; i < row + 16; i++)
      sum += expf(a * x[i] - tenth);
  return sum;
}

__attribute__((differentiable(1))) double until_the_end(float a, const float *x)
{
  double sum = 1;
  for (const float *p = x; p < x + STEPS && sum > 0; p++)
    if (*p > 0)
      sum += a * *p;
  return sum;
}

__attribute__((differentiable(1))) double seldom_assigned(float a, const float *x)
{
  double sum = 0;
  float rate = a;
  for (int i = 0; i < STEPS; i++) {
    if (i == STEPS / 2)
      rate = a + 1;
    sum += rate * x[i];
  }
  return sum;
}

__attribute__((differentiable(1))) double assigned_in_an_inner_loop(float a, const float *x)
{
  double sum = 0;
  float rate = a;
  for (int row = 0; row < STEPS; row += 16)
    for (int i = row; i < row + 16; i++) {
      sum += rate * x[i];
      if (i == STEPS / 2)
        rate += 1;
    }
  return sum;
}

__attribute__((differentiable(1))) double checkpointed(float a, const float *x)
{
  double sum = 0;
#pragma autodiff checkpoint(1000)
  for (int i = 0; i < STEPS; i++)
    sum += a * x[i];
  return sum;
}

__attribute__((differentiable(1, 3))) void scaled(float a, const float *x, float *y)
{
  for (int i = 0; i < STEPS; i++)
    y[i] = a * x[i];
}

__attribute__((differentiable(1))) double from_memory(const float *a, const float *x)
{
  double sum = 0;
  for (int i = 0; i < STEPS; i++)
    if (x[i] > 0)
      sum += *a * x[i];
  return sum;
}

__attribute__((differentiable)) double summed_in_double(const float *x)
{
  double sum = 0;
  for (int i = 0; i < STEPS; i++)
    sum += x[i];
  return sum;
}

static void check_total(double got)
{
  CHECK_NEAR(got / STEPS / tenth, 1, 1e-6);
}

int main(void)
{
  double (*const adjoints[])(float, float *, const float *, double) = {
      product_adjoint,         fused_adjoint,        until_the_end_adjoint,
      seldom_assigned_adjoint, checkpointed_adjoint, assigned_in_an_inner_loop_adjoint};
  for (int i = 0; i < STEPS; i++) {
    tenths[i] = tenth;
    weights[i] = 1;
  }
  for (size_t i = 0; i < sizeof adjoints / sizeof *adjoints; i++) {
    float slope = 0;
    adjoints[i](1, &slope, tenths, 1);
    check_total(slope);
  }

  double wide = 0;
  invariant_call_adjoint(1, &wide, 1);
  check_total(wide);

  float one = 1, by_value = 0, in_memory = 0;
  scaled_adjoint(1, &by_value, tenths, outputs, weights);
  check_total(by_value);
  from_memory_adjoint(&one, &in_memory, tenths, 1);
  check_total(in_memory);

  summed_in_double_tangent(weights, tenths, &wide);
  CHECK_NEAR(wide / STEPS / tenth, 1, 1e-14);
  return 0;
}
