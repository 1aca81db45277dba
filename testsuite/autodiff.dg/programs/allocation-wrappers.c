/* Wrappers of malloc that keep a header, note their caller, take a list of pointers, or serve several types. */
/* { dg-do run } */

#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include "check.h"

static size_t live_bytes;

static void *counted_malloc(size_t size)
{
  size_t *header = malloc(2 * sizeof *header + size);
  header[0] = size;
  live_bytes += size;
  return header + 2;
}

static void counted_free(void *block)
{
  size_t *header = (size_t *)block - 2;
  live_bytes -= header[0];
  free(header);
}

static void *aligned_malloc(size_t size)
{
  void *raw = malloc(size + sizeof raw + 63);
  void **block = (void **)(((uintptr_t)raw + sizeof raw + 63) & ~(uintptr_t)63);
  block[-1] = raw;
  return block;
}

static void aligned_free(void *block)
{
  free(((void **)block)[-1]);
}

__attribute__((differentiable)) double with_headers(const double *x)
{
  double *products = counted_malloc(4 * sizeof *products), *sines = aligned_malloc(4 * sizeof *sines), sum = 0;
  for (int i = 0; i < 4; i++)
    products[i] = x[i] * x[0];
  for (int i = 0; i < 4; i++)
    sines[i] = sin(products[3 - i]);
  for (int i = 0; i < 4; i++)
    sum += products[i] * sines[i];
  counted_free(products);
  aligned_free(sines);
  return sum;
}

static void *last_caller;

static void *traced_malloc(size_t size)
{
  last_caller = __builtin_return_address(0);
  return malloc(size);
}

static double product_up_to(const double *factors, int last)
{
  CHECK(__builtin_frame_address(0));
  return last ? factors[last] * product_up_to(factors, last - 1) : factors[0];
}

__attribute__((differentiable)) double traced(const double *x)
{
  double *factors = traced_malloc(4 * sizeof *factors);
  for (int i = 0; i < 4; i++)
    factors[i] = x[i] * x[0];
  double product = product_up_to(factors, 3);
  free(factors);
  return product;
}

static void allocate_all(int count, ...)
{
  va_list arguments;
  va_start(arguments, count);
  for (double **array; (array = va_arg(arguments, double **));)
    *array = calloc(count, sizeof **array);
  va_end(arguments);
}

static void scatter(const double *x, int count, ...)
{
  va_list arguments;
  va_start(arguments, count);
  for (int i = 0; i < count; i++)
    *va_arg(arguments, double *) = x[i] * x[3];
  va_end(arguments);
}

static void free_all(void *block, ...)
{
  va_list arguments;
  va_start(arguments, block);
  for (; block; block = va_arg(arguments, void *))
    free(block);
  va_end(arguments);
}

__attribute__((differentiable)) double through_lists(const double *x)
{
  double *first, *second, third;
  allocate_all(2, &first, &second, NULL);
  scatter(x, 3, first, second + 1, &third);
  double product = first[0] * second[1] * third;
  free_all(first, second, NULL);
  return product;
}

struct vector {
  char *data;
  size_t count, capacity, item_size;
};

struct point {
  int id;
  double weight;
};

static void push(struct vector *vector, const void *item)
{
  if (vector->count == vector->capacity) {
    vector->capacity = 2 * vector->capacity + 1;
    vector->data = realloc(vector->data, vector->capacity * vector->item_size);
  }
  memcpy(vector->data + vector->count++ * vector->item_size, item, vector->item_size);
}

__attribute__((differentiable)) double in_generic_vectors(const double *x)
{
  struct vector reals = {.item_size = sizeof(double)};
  struct vector wholes = {.item_size = sizeof(int)};
  struct vector points = {.item_size = sizeof(struct point)};
  double sum = 0;
  for (int i = 0; i < 4; i++) {
    double product = x[i] * x[0];
    push(&reals, &product);
    push(&wholes, &i);
    push(&points, &(struct point){i, product * product});
  }
  for (int i = 0; i < 4; i++)
    sum += ((double *)reals.data)[i] * ((int *)wholes.data)[i] * ((struct point *)points.data)[i].weight;
  free(reals.data);
  free(wholes.data);
  free(points.data);
  return sum;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1}, gradient[4] = {0};
  CHECK_GRADIENT(with_headers, x);
  CHECK(live_bytes == 0);
  traced_adjoint(x, gradient, 1);
  CHECK(last_caller);
  CHECK_GRADIENT(traced, x);
  CHECK_GRADIENT(through_lists, x);
  CHECK_GRADIENT(in_generic_vectors, x);
  return 0;
}
