/* Pools hand out the same bytes as doubles, integers and pointers. */
/* { dg-do run } */

#include <stdint.h>
#include "check.h"

static _Alignas(16) char pool[4096];
static size_t used;

static void *take(size_t size)
{
  void *block = pool + used;
  used += (size + 15) & ~15UL;
  return block;
}

__attribute__((differentiable)) double reset_and_reused(const double *x)
{
  used = 0;
  double *squares = take(4 * sizeof *squares);
  for (int i = 0; i < 4; i++)
    squares[i] = x[i] * x[i];
  double sum = squares[0] * squares[1] + squares[2] * squares[3];

  used = 0;
  long *counts = take(4 * sizeof *counts);
  for (int i = 0; i < 4; i++)
    counts[i] = i + 2;
  sum *= counts[1] + counts[2];

  used = 0;
  double **rows = take(2 * sizeof *rows);
  rows[0] = take(2 * sizeof **rows);
  rows[1] = take(2 * sizeof **rows);
  rows[0][0] = sum;
  rows[1][1] = x[1];
  return rows[0][0] * rows[1][1];
}

/* The integers are as wide as the doubles, and shifting them is no trick on a double's bits. */
static double masked_sum(const double *x, int count)
{
  used = 0;
  double *products = take(count * sizeof *products), sum = 0;
  size_t *lengths = take(count * sizeof *lengths);
  uint64_t *flags = take(sizeof *flags);
  *flags = 5;
  for (int i = 0; i < count; i++) {
    products[i] = x[i] * x[0];
    lengths[i] = 2 * i + 2;
  }
  for (int i = 0; i < count; i++)
    sum += products[i] * (lengths[i] >> 1) * ((*flags >> i) & 1);
  return sum;
}

__attribute__((differentiable)) double beside_shifted_integers(const double *x)
{
  return masked_sum(x, 4) + masked_sum(x, 3);
}

static union block {
  union block *next;
  double values[2];
} blocks[8], *free_blocks;

static double *get_block(void)
{
  union block *block = free_blocks;
  free_blocks = block->next;
  return block->values;
}

static void put_block(double *values)
{
  union block *block = (union block *)values;
  block->next = free_blocks;
  free_blocks = block;
}

__attribute__((differentiable)) double linked_by_pointer(const double *x)
{
  free_blocks = NULL;
  for (int i = 0; i < 8; i++)
    put_block(blocks[i].values);
  double value = 1;
  for (int i = 0; i < 4; i++) {
    double *factors = get_block(), *product = get_block();
    factors[0] = x[i] * value;
    factors[1] = x[0];
    product[0] = factors[0] * factors[1];
    put_block(factors);
    value = sin(product[0]);
    put_block(product);
  }
  return value;
}

static union {
  double value;
  int next;
} slots[8];

static int first_free;

static int get_slot(void)
{
  int slot = first_free;
  first_free = slots[slot].next;
  return slot;
}

static void put_slot(int slot)
{
  slots[slot].next = first_free;
  first_free = slot;
}

__attribute__((differentiable)) double linked_by_index(const double *x)
{
  first_free = -1;
  for (int i = 0; i < 8; i++)
    put_slot(i);
  double value = 1;
  for (int i = 0; i < 4; i++) {
    int factor = get_slot(), product = get_slot();
    slots[factor].value = x[i] * value;
    slots[product].value = slots[factor].value * x[0];
    put_slot(factor);
    value = sin(slots[product].value);
    put_slot(product);
  }
  return value;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(reset_and_reused, x);
  CHECK_GRADIENT(beside_shifted_integers, x);
  CHECK_GRADIENT(linked_by_pointer, x);
  CHECK_GRADIENT(linked_by_index, x);
  return 0;
}
