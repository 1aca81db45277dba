/* A static allocator is given a static buffer before the call, and the differentiable code never names that buffer. */
/* { dg-do run } */

#include "check.h"

struct pool {
  char *base;
  size_t used;
};

static struct pool scratch;

static void set_up(struct pool *pool, void *memory)
{
  *pool = (struct pool){memory, 0};
}

static void *take(size_t size)
{
  scratch.used += size;
  return scratch.base + scratch.used - size;
}

__attribute__((differentiable)) double f(const double *x, int n)
{
  scratch.used = 0;
  double *products = take(n * sizeof(double));
  int *order = take(n * sizeof(int));
  for (int i = 0; i < n; i++) {
    products[i] = x[i] * x[0];
    order[i] = n - 1 - i;
  }
  return products[order[0]] * sin(products[order[1]]);
}

int main(void)
{
  static _Alignas(double) char memory[256];
  set_up(&scratch, memory);
  double x[] = {1.3, 0.7, -0.4, 2.1}, gradient[4] = {0};
  f_adjoint(x, gradient, 4, 1);
  for (int i = 0; i < 4; i++)
    CHECK_SLOPE(gradient[i], f(x, 4), x[i]);
  return 0;
}
