/* The user's own checks at compile time, which the primal passes, do not fail in generated code. */
/* { dg-do run } */
/* { dg-additional-options "-O2" } */

#include "check.h"

#define INLINED static inline __attribute__((always_inline))

void too_large(void) __attribute__((error("too large")));
void not_constant(void) __attribute__((error("not constant"), noreturn));
void slow(void) __attribute__((warning("slow")));

static int add(int count, ...)
{
  return count + 1;
}

INLINED int counted(int count, ...)
{
  if (__builtin_va_arg_pack_len() != count)
    too_large();
  return add(count, __builtin_va_arg_pack());
}

INLINED double element(const double *x, unsigned i)
{
  if (i > 3 || __builtin_object_size(x, 0) < sizeof *x)
    too_large();
  return x[i];
}

INLINED double scaled(double x, int factor)
{
  if (!__builtin_constant_p(factor) || factor > 8)
    not_constant();
  return x * factor;
}

INLINED double shifted(double x, int amount)
{
  if (!__builtin_constant_p(amount))
    slow();
  return x + amount;
}

static volatile unsigned which = 6;

__attribute__((differentiable)) double f(const double *x)
{
  return scaled(x[0], 3) * shifted(x[1], 2) * element(x, which % 3) * counted(2, 5, 7);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
