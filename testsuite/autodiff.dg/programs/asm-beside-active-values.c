/* An asm is accepted if it is empty, only reads, or gives a constant or an integer. */
/* { dg-do run { target x86_64-*-* } } */

#include <stdint.h>
#include "check.h"

static uint64_t cycles;

static uint64_t now(void)
{
  uint32_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
  return (uint64_t)high << 32 | low;
}

static double root(double value)
{
  __asm__("sqrtsd %0, %0" : "+x"(value));
  return value;
}

static int nearest(double value)
{
  int whole;
  __asm__("cvtsd2si %1, %0" : "=r"(whole) : "x"(value));
  return whole;
}

__attribute__((differentiable)) double profiled(const double *x)
{
  uint64_t start = now();
  double squares[4], sum = 0;
  for (int i = 0; i < 4; i++) {
    squares[i] = x[i] * x[i];
    __asm__ volatile("" ::: "memory");
    sum += root(i + 2) * squares[i];
  }
  __asm__ volatile("" ::"x"(sum));
  cycles += now() - start;
  return sum * (x[3] - nearest(x[3]));
}

__attribute__((differentiable)) double prefetched(const double *x)
{
  double products[4], sum = 0;
  for (int i = 0; i < 4; i++)
    products[i] = x[i] * x[0];
  for (int i = 0; i < 4; i++) {
    __asm__ volatile("prefetcht0 (%0)" ::"r"(products + i));
    sum += products[i] * x[i];
  }
  return sum;
}

__attribute__((differentiable)) double hidden_from_the_optimizer(const double *x)
{
  double product = x[0] * x[1];
  __asm__("" : "+x"(product));
  return product * x[2];
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(profiled, x);
  CHECK_GRADIENT(prefetched, x);
  CHECK_GRADIENT(hidden_from_the_optimizer, x);
  return 0;
}
