/* Code that knows only sizes: byte-wise copies and swaps, a header before an array, and blocks carved into parts. */
/* { dg-do run } */

#include <string.h>
#include "check.h"

static void copy_bytes(void *to, const void *from, size_t size)
{
  for (size_t i = 0; i < size; i++)
    ((char *)to)[i] = ((const char *)from)[i];
}

static void swap_bytes(void *left, void *right, size_t size)
{
  for (char *a = left, *b = right; size--; a++, b++) {
    char kept = *a;
    *a = *b;
    *b = kept;
  }
}

__attribute__((differentiable)) double bubbled(const double *x)
{
  double values[4];
  copy_bytes(values, x, sizeof values);
  for (int i = 0; i < 3; i++)
    if (values[i] > values[i + 1])
      swap_bytes(values + i, values + i + 1, sizeof *values);
  return values[0] + 2 * values[1] * values[3];
}

struct header {
  size_t count, capacity;
};

static struct header *header_of(double *array)
{
  return (struct header *)array - 1;
}

static double *push(double *array, double value)
{
  struct header *header = header_of(array);
  if (header->count == header->capacity) {
    header->capacity = 2 * header->capacity + 1;
    header = realloc(header, sizeof *header + header->capacity * sizeof value);
  }
  array = (double *)(header + 1);
  array[header->count++] = value;
  return array;
}

__attribute__((differentiable)) double mean(const double *x)
{
  /* NOLINTNEXTLINE(bugprone-misplaced-pointer-arithmetic-in-alloc): the offset is the point */
  double *array = (double *)((struct header *)calloc(1, sizeof(struct header)) + 1), sum = 0;
  for (int i = 0; i < 30; i++)
    array = push(array, x[i % 4] * x[0]);
  for (size_t i = 0; i < header_of(array)->count; i++)
    sum += sin(array[i]);
  sum /= (double)header_of(array)->count;
  free(header_of(array));
  return sum;
}

__attribute__((differentiable)) double rows_in_one_block(const double *x)
{
  size_t n = x[0] > 0 ? 4 : 3;
  double **rows = calloc(n + n * n, sizeof(double)), sum = 0;
  for (size_t i = 0; i < n; i++) {
    rows[i] = (double *)(rows + n) + i * n;
    rows[i][i] = x[i] * x[0];
  }
  memcpy(rows[1], rows[2], n * sizeof(double));
  for (size_t i = 0; i < n * n; i++)
    sum += sin(rows[i / n][i % n]);
  free((void *)rows);
  return sum;
}

struct table {
  int order[50];
  float weights[50];
  double values[50];
};

__attribute__((differentiable)) double trailing_array(const double *x)
{
  int n = x[0] > 0 ? 4 : 3;
  struct table first = {0}, second;
  for (int i = 0; i < n; i++) {
    first.order[i] = n - 1 - i;
    first.weights[i] = (float)i;
    first.values[i] = x[i] * x[0];
  }
  second = first;
  memcpy(second.order, first.order, n * sizeof(int));
  memmove(second.values + 1, second.values, n * sizeof(double));
  return second.values[second.order[0]] * second.weights[n - 1];
}

struct body {
  double position[3], velocity[3], mass;
};

__attribute__((differentiable)) double across_fields(const double *x)
{
  int n = x[0] > 0 ? 6 : 3;
  struct body body = {{x[0], x[1], x[2]}, {x[3], x[0] * x[1], x[2]}, x[0]};
  double state[6] = {0};
  memcpy(state, body.position, n * sizeof(double));
  memset(body.position, 0, n * sizeof(double));
  return state[4] * body.mass + body.velocity[1];
}

int main(void)
{
  double x[] = {1.5, -0.7, 2.1, 0.4};
  CHECK_GRADIENT(bubbled, x);
  CHECK_GRADIENT(mean, x);
  CHECK_GRADIENT(rows_in_one_block, x);
  CHECK_GRADIENT(trailing_array, x);
  CHECK_GRADIENT(across_fields, x);
  return 0;
}
