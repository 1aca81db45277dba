/* Blocks from an allocator in another file get shadows, if its attributes say that they are fresh and how large. The
   allocator runs only for the function's own blocks, and the sanitized run finds any shadow that is short or leaked. */
/* { dg-do run } */
/* { dg-additional-sources "external-allocator.lib.c" } */

#include "check.h"

void *checked_malloc(size_t size) __attribute__((malloc, alloc_size(1)));
void *checked_calloc(size_t count, size_t size) __attribute__((malloc, alloc_size(1, 2)));
void *checked_aligned_alloc(size_t alignment, size_t size) __attribute__((malloc, alloc_size(2)));
int count_allocations(void);

__attribute__((differentiable)) double one_block(const double *x)
{
  double *products = checked_malloc(4 * sizeof *products);
  for (int i = 0; i < 4; i++)
    products[i] = x[i] * x[0];
  double result = products[1] * products[3];
  free(products);
  return result;
}

__attribute__((differentiable)) double blocks_in_a_loop(const double *x)
{
  double value = 1;
  for (int count = 1; count <= 4; count++) {
    double *sums = checked_calloc(count + 1, sizeof *sums);
    double *terms = checked_aligned_alloc(sizeof *terms, count * sizeof *terms);
    for (int i = 0; i < count; i++) {
      terms[i] = sin(x[i] * value);
      sums[i + 1] += sums[i] + terms[i] * terms[0];
    }
    value = sums[count];
    free(terms);
    free(sums);
  }
  return value;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1}, shadow[4] = {0}, slope;
  blocks_in_a_loop_tangent(x, shadow, &slope);
  CHECK(count_allocations() == 8);
  blocks_in_a_loop_adjoint(x, shadow, 1);
  CHECK(count_allocations() == 16);
  CHECK_GRADIENT(one_block, x);
  CHECK_GRADIENT(blocks_in_a_loop, x);
  return 0;
}
