/* Attributes that change how a function is compiled, named or called, on the primal and on its callees. */
/* { dg-do run { target x86_64-*-* } } */
/* { dg-additional-options "-Wall -fopenmp-simd" } */
/* { dg-additional-runs "lto" } */

#include "check.h"

#define PRIMAL(name, ...) __attribute__((differentiable, ##__VA_ARGS__)) double name(const double *x)

__attribute__((target_clones("avx2", "default"))) double cloned_square(double x)
{
  return x * x;
}

__attribute__((ms_abi, noinline)) double foreign_power(double x, int n, double y) /* NOLINT(misc-no-recursion) */
{
  return n ? foreign_power(x, n - 1, y) * x * y : 1;
}

PRIMAL(cloned, target_clones("avx2", "default"))
{
  return cloned_square(x[0]) * x[1];
}

PRIMAL(foreign, ms_abi)
{
  return foreign_power(x[0], 2, x[1]);
}

PRIMAL(placed, section("elsewhere"), noinline, cold, no_stack_protector)
{
  return x[0] / x[1];
}

static inline PRIMAL(inlined, always_inline)
{
  return x[0] * x[1];
}

PRIMAL(flattened, flatten, optimize("O3"), pure, nonnull)
{
  return inlined(x) * x[0];
}

double renamed(const double *x) __asm__("another_name");

#pragma omp declare simd uniform(x)
PRIMAL(renamed)
{
  return x[0] - x[1] * x[1];
}

int main(void)
{
  double x[] = {1.5, 0.7}, slope = 1;
  CHECK_GRADIENT(cloned, x);
  CHECK_GRADIENT(foreign, x);
  CHECK_GRADIENT(placed, x);
  CHECK_GRADIENT(inlined, x);
  CHECK_GRADIENT(flattened, x);
  CHECK_GRADIENT(renamed, x);

  /* `nonnull` says nothing of a shadow. */
  flattened_tangent(x, NULL, &slope);
  CHECK(slope == 0);
  return 0;
}
