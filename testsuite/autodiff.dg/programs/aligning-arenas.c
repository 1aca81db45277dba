/* Bump allocators that align as integers, with linked nodes of several sizes in one block. */
/* { dg-do run } */

#include <stdint.h>
#include "check.h"

struct node {
  struct node *next;
  int count;
  double items[];
};

static volatile size_t alignment = 32;

#define ARENA(name, aligned)                                                                                           \
  static void *take_##name(char **next, size_t size, size_t a)                                                         \
  {                                                                                                                    \
    uintptr_t p = (uintptr_t)*next, u = aligned;                                                                       \
    *next = (char *)u + size;                                                                                          \
    return (void *)u;                                                                                                  \
  }                                                                                                                    \
  __attribute__((differentiable)) double name(const double *x)                                                         \
  {                                                                                                                    \
    char *block = malloc(1024), *next = block + 3;                                                                     \
    struct node *head = NULL;                                                                                          \
    for (int i = 1; i <= 4; i++) {                                                                                     \
      struct node *node = take_##name(&next, sizeof *node + i * sizeof(double), alignment);                            \
      node->count = i;                                                                                                 \
      node->next = head;                                                                                               \
      for (int j = 0; j < i; j++)                                                                                      \
        node->items[j] = x[j] * (head ? head->items[j / 2] : x[3]);                                                    \
      head = node;                                                                                                     \
    }                                                                                                                  \
    double sum = 0;                                                                                                    \
    for (; head; head = head->next)                                                                                    \
      sum += head->items[head->count - 1] * head->items[0];                                                            \
    free(block);                                                                                                       \
    return sum;                                                                                                        \
  }

ARENA(by_constant_mask, (p + 15) & ~(uintptr_t)15)
ARENA(by_mask, (p + a - 1) & ~(a - 1))
ARENA(by_division, (p + a - 1) / a * a)
ARENA(by_remainder, p + a - p % a)
ARENA(by_padding, p + (-p & (a - 1)))
ARENA(by_test, p % a ? p + (a - p % a) : p)
ARENA(by_tested_padding, p + (p % a ? a - p % a : 0))

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(by_constant_mask, x);
  CHECK_GRADIENT(by_mask, x);
  CHECK_GRADIENT(by_division, x);
  CHECK_GRADIENT(by_remainder, x);
  CHECK_GRADIENT(by_padding, x);
  CHECK_GRADIENT(by_test, x);
  CHECK_GRADIENT(by_tested_padding, x);
  return 0;
}
