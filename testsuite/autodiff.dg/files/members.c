/* Another file may reach floats before the pointer that it is given, or behind a struct that shows none. */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-libautodiff-export -fplugin-arg-libautodiff-import" } */
/* { dg-additional-sources "members.lib.c members-relay.lib.c" } */

#include "members.h"
#include "check.h"

__attribute__((differentiable)) static double listed(const double *x)
{
  static struct item lasting;
  struct item local = {x[0], {0}}, *made = malloc(sizeof *made);
  struct list list = {0};
  made->value = x[1];
  lasting.value = x[2];
  push(&list, &local.link);
  push(&list, &made->link);
  push(&list, &lasting.link);
  double result = list_product(&list);
  free(made);
  return result;
}

__attribute__((differentiable)) static double kept(const double *x)
{
  struct item source = {x[0], {0}}, square = {0, {&source.link}};
  square_next(&square.link);
  remember(&source.link);
  return square.value + x[1] * product_from(remembered());
}

__attribute__((differentiable)) static double before(const double *x)
{
  double pair[] = {x[0], x[1]};
  struct scaled scaled = {x[2], {x[0], 1}};
  return around(pair + 1) + scaled_sum(scaled.values);
}

__attribute__((differentiable)) static double methods(const double *x)
{
  struct figure *circle = circle_new(x[0]);
  struct closure *cube = cube_new(x[1]);
  figure_grow(circle);
  double result = figure_area(circle) + closure_call(cube) + x[2] * closure_call_first(cube) + cube->call(cube);
  free(cube->data);
  free(cube);
  free(circle);
  return result;
}

int main(void)
{
  double x[] = {0.8, 0.7, 1.3};
  CHECK_GRADIENT(listed, x);
  CHECK_GRADIENT(kept, x);
  CHECK_GRADIENT(before, x);
  CHECK_GRADIENT(methods, x);
  return 0;
}
