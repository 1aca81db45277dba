/* Compiler barriers, atomic counters and locks beside active values change none of them. */
/* { dg-do run } */
/* { dg-additional-options "-pthread" } */

#include <pthread.h>
#include <stdatomic.h>
#include "check.h"

double state[2];

__attribute__((differentiable)) double across_barriers(const double *x)
{
  state[0] = x[0] * x[1];
  __asm__ volatile("" ::: "memory");
  double product = state[0] * x[2];
  __asm__ volatile("" ::"g"(&product) : "memory");
  return product * product;
}

static atomic_long evaluations;

__attribute__((differentiable)) double counted(const double *x)
{
  state[0] = x[0] * x[1];
  evaluations++;
  state[1] = state[0] * x[2];
  return state[0] * state[1];
}

struct model {
  atomic_int uses;
  double rate;
};

__attribute__((differentiable)) double counted_in_model(struct model *model)
{
  model->uses++;
  return model->rate * model->rate;
}

struct total {
  pthread_mutex_t lock;
  double sum;
};

__attribute__((differentiable)) double under_lock(const double *x)
{
  struct total total = {PTHREAD_MUTEX_INITIALIZER, 0};
  for (int i = 0; i < 4; i++) {
    pthread_mutex_lock(&total.lock);
    total.sum += x[i] * x[i];
    pthread_mutex_unlock(&total.lock);
  }
  pthread_mutex_destroy(&total.lock);
  return total.sum;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1}, gradient[4] = {0}, slope;
  CHECK_GRADIENT(across_barriers, x);
  CHECK_GRADIENT(under_lock, x);

  counted_adjoint(x, gradient, 1);
  CHECK(evaluations == 1);
  CHECK_GRADIENT(counted, x);

  struct model model = {0, 3}, dmodel = {0, 1};
  counted_in_model_tangent(&model, &dmodel, &slope);
  CHECK_CLOSE(slope, 6);
  counted_in_model_adjoint(&model, &dmodel, 1);
  CHECK_CLOSE(dmodel.rate, 7);
  CHECK(model.uses == 2 && dmodel.uses == 0);
  return 0;
}
