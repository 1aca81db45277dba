/* An `asm` that touches no active value is kept, with each kind of operand. */
/* { dg-do run } */
/* { dg-additional-runs "lto" } */

#include "check.h"

static int calls;

__attribute__((differentiable)) double f(const double *x)
{
  double sum = 0, constant = 2.5;
  for (int i = 0; i < 4; i++) {
    int index;
    __asm__("" : "=r"(index) : "0"(3 - i), "i"(7));
    __asm__ volatile("" : "+m"(constant), "+m"(calls));
    sum = sum * x[index] + constant * x[i];
  }
  calls++;
  return sum;
}

__attribute__((differentiable)) double barrier(const double *x)
{
  double product = x[0] * x[1];
  __asm__ volatile("" ::: "memory");
  return sin(product);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  CHECK_GRADIENT(barrier, x);
  return 0;
}
