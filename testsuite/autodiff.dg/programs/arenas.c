/* Bump allocators over a local buffer, and over one that the caller lists. */
/* { dg-do run } */

#include <string.h>
#include "check.h"

struct byte_arena {
  unsigned char *base;
  size_t used;
};

struct matrix {
  int rows, columns;
  double *data;
};

static void *take_bytes(struct byte_arena *arena, size_t size)
{
  void *block = arena->base + arena->used;
  arena->used += (size + 7) & ~7UL;
  return block;
}

static struct matrix *new_matrix(struct byte_arena *arena, int rows, int columns)
{
  struct matrix *matrix = take_bytes(arena, sizeof *matrix);
  *matrix = (struct matrix){rows, columns, take_bytes(arena, rows * columns * sizeof(double))};
  memset(matrix->data, 0, rows * columns * sizeof(double));
  return matrix;
}

static struct matrix *copy_matrix(struct byte_arena *arena, const struct matrix *source)
{
  struct matrix *copy = new_matrix(arena, source->rows, source->columns);
  memcpy(copy->data, source->data, source->rows * source->columns * sizeof(double));
  return copy;
}

static struct matrix *multiply(struct byte_arena *arena, const struct matrix *left, const struct matrix *right)
{
  struct matrix *product = new_matrix(arena, left->rows, right->columns);
  for (int i = 0; i < left->rows; i++)
    for (int j = 0; j < right->columns; j++)
      for (int k = 0; k < left->columns; k++)
        product->data[i * product->columns + j] +=
            left->data[i * left->columns + k] * right->data[k * right->columns + j];
  return product;
}

__attribute__((differentiable)) double trace_of_power(const double *x)
{
  _Alignas(8) unsigned char buffer[2048];
  struct byte_arena arena = {buffer, 0};
  struct matrix *base = new_matrix(&arena, 2, 2);
  memcpy(base->data, x, 4 * sizeof *x);
  struct matrix *power = copy_matrix(&arena, base);
  for (int i = 0; i < 3; i++)
    power = multiply(&arena, power, base);
  return (power->data[0] + power->data[3]) / power->rows;
}

struct arena {
  void *base;
  size_t used;
};

static void *take(struct arena *arena, size_t size)
{
  void *block = (char *)arena->base + arena->used;
  arena->used += size;
  return block;
}

__attribute__((differentiable("x", "arena"))) double in_callers_arena(const double *x, struct arena *arena)
{
  size_t mark = arena->used;
  double *squares = take(arena, 4 * sizeof *squares);
  for (int i = 0; i < 4; i++)
    squares[i] = x[i] * x[i];
  arena->used = mark;
  return squares[0] * squares[3];
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(trace_of_power, x);

  /* The shadow's own count must not be read. */
  double point[] = {1, 2, 3, 4}, gradient[4] = {0}, block[8], dblock[8] = {0};
  struct arena arena = {block, 0}, darena = {dblock, 99};
  CHECK_CLOSE(in_callers_arena_adjoint(point, gradient, &arena, &darena, 1), 16);
  CHECK_CLOSE(gradient[0], 32);
  CHECK_CLOSE(gradient[3], 8);
  return 0;
}
