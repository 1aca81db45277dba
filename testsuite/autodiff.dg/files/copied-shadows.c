/* A shadow that starts as a copy of its primal keeps names, indices and pointers to text. None is a derivative. */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-libautodiff-export -fplugin-arg-libautodiff-import" } */
/* { dg-additional-sources "copied-shadows.lib.c" } */
/* { dg-output "'header_put', a number with a derivative is written a byte at a time" } */

#include "copied-shadows.h"
#include "stops.h"

#include <dlfcn.h>
#include <string.h>

__attribute__((differentiable)) static double renamed(struct model *model)
{
  header_assign(&model->header, &model->spare);
  header_raise(&model->header);
  swap_bytes(&model->order[0], &model->order[1], sizeof(int));
  return model_run(model) * (double)header_length(&model->spare) * model->order[0];
}

__attribute__((differentiable)) static double logged(struct solver *solver)
{
  return solver_run(solver);
}

__attribute__((differentiable)) static double in_a_name(double x)
{
  struct header header = {0};
  double back;
  header_put(&header, &x, sizeof x);
  memcpy(&back, header.name, sizeof back);
  return back * x;
}

int main(void)
{
  char status[] = "--";
  struct model model = {3, {1, "steel"}, {2, "copper"}, {1, 2, 3, 4}, status};
  struct model shadow = model;
  shadow.rate = 0;
  CHECK_CLOSE(renamed_adjoint(&model, &shadow, 1), 9 * 6 * 2);
  CHECK_CLOSE(shadow.rate, 6 * 6 * 2);
  CHECK(strcmp(status, "ok") == 0 && strcmp(model.header.name, "COPPER") == 0);
  CHECK(strcmp(shadow.header.name, "steel") == 0 && shadow.order[0] == 1);

  /* A logger from a file that the plugin never saw. */
  struct solver solver = {5, NULL, NULL}, solver_shadow = {0};
  *(void **)&solver.log = dlsym(dlopen(NULL, RTLD_NOW), "getpid");
  logged_adjoint(&solver, &solver_shadow, 1);
  CHECK_CLOSE(solver_shadow.step, 10);

  double slope = 0;
  in_a_name_tangent(3, 1, &slope);
  CHECK_CLOSE(slope, 6);
  CHECK_STOPS(in_a_name_adjoint(3, &slope, 1));
  return 0;
}
