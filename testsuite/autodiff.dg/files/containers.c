/* A library that copies bytes of no type moves their derivatives, or stops where it would need the type. */
/* { dg-do run } */
/* { dg-additional-options "-fplugin-arg-libautodiff-export -fplugin-arg-libautodiff-import" } */
/* { dg-additional-sources "containers.lib.c" } */
/* { dg-output "'vector_get', bytes of no type are copied, and both copies have derivatives.*" } */
/* { dg-output "'vector_push', bytes of no type are copied that hold a pointer.*" } */
/* { dg-output "'vector_swap', a number with a derivative is written a byte at a time" } */

#include "containers.h"
#include "stops.h"

#include <string.h>

#define DIFFERENTIABLE __attribute__((differentiable)) static

DIFFERENTIABLE double shifted(const double *x)
{
  struct vector vector = {0, sizeof(double), NULL};
  for (int i = 0; i < 4; i++) {
    double element = sin(x[i % 2] * (i + x[0]));
    vector_push(&vector, &element);
  }
  vector_shift(&vector);
  double got, set = x[1] * x[1];
  vector_get(&vector, 2, &got);
  vector_set(&vector, 2, &set);
  double *data = (double *)vector.data, value = data[0] * data[1] * data[2] * got;
  vector_clear(&vector);
  value += data[1];
  free(vector.data);
  return value;
}

DIFFERENTIABLE double on_stack(const double *x)
{
  double room[] = {x[0], x[1], x[0] * x[1]};
  struct vector vector = {3, sizeof(double), (char *)room};
  vector_shift(&vector);
  return room[0] * sin(room[1]);
}

DIFFERENTIABLE double queued(const double *x)
{
  struct queue queue = {0};
  double pair[] = {x[0], x[0] * x[1]}, first;
  queue_put(&queue, pair, sizeof pair);
  queue_drop(&queue, sizeof(double));
  memcpy(&first, queue.bytes, sizeof first);
  return first * x[0];
}

DIFFERENTIABLE double renamed(struct named *to, const struct named *from)
{
  copy_name(to, from, 2);
  return to->value * from->value;
}

DIFFERENTIABLE double used_twice(double x)
{
  struct vector vector = {0, sizeof x, NULL};
  vector_push(&vector, &x);
  double value = *(double *)vector.data * x;
  free(vector.data);
  return value;
}

DIFFERENTIABLE double read_twice(double x)
{
  double room[] = {x}, first, second;
  struct vector vector = {1, sizeof x, (char *)room};
  vector_get(&vector, 0, &first);
  vector_get(&vector, 0, &second);
  return first * second;
}

DIFFERENTIABLE double swapped(double x)
{
  double room[] = {x, x * x};
  vector_swap(&(struct vector){2, sizeof x, (char *)room});
  return room[0];
}

DIFFERENTIABLE double pointed_to(double x)
{
  struct vector vector = {0, sizeof &x, NULL};
  double *pointer = &x;
  vector_push(&vector, &pointer);
  double value = **(double **)vector.data * x;
  free(vector.data);
  return value;
}

int main(void)
{
  double x[] = {0.8, 1.3}, slope = 0;
  CHECK_GRADIENT(shifted, x);
  CHECK_GRADIENT(on_stack, x);
  CHECK_GRADIENT(queued, x);

  /* The shadow of a name may be anything. */
  char name[] = "old";
  struct named to = {name, 2}, from = {"pi", 3}, to_shadow = {"constant", 0}, from_shadow = {(char *)1, 0};
  renamed_adjoint(&to, &to_shadow, &from, &from_shadow, 1);
  CHECK(strcmp(name, "pi") == 0 && to_shadow.value == 3 && from_shadow.value == 2);

  used_twice_tangent(3, 1, &slope);
  CHECK_CLOSE(slope, 6);
  pointed_to_tangent(4, 1, &slope);
  CHECK_CLOSE(slope, 8);
  read_twice_tangent(5, 1, &slope);
  CHECK_CLOSE(slope, 10);
  swapped_tangent(6, 1, &slope);
  CHECK_CLOSE(slope, 12);
  slope = 0;
  used_twice_adjoint(3, &slope, 1);
  CHECK_CLOSE(slope, 6);
  CHECK_STOPS(read_twice_adjoint(3, &slope, 1));
  CHECK_STOPS(pointed_to_adjoint(3, &slope, 1));
  CHECK_STOPS(swapped_adjoint(3, &slope, 1));
  return 0;
}
