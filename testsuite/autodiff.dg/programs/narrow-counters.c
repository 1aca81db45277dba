/* Counters of eight bits wrap around a ring, and others double, halve or end on an inequality. */
/* { dg-do run } */

#include <stdint.h>
#include "check.h"

__attribute__((differentiable)) double ring_filter(const double *x)
{
  double ring[256], value = x[0];
  for (uint8_t head = 250; head != 5; head++)
    ring[head] = value = sin(value + x[1]);
  for (uint8_t tail = 4; tail != 247; tail -= 1 + (tail == 250) * 2)
    value = 0.5 * value + ring[tail] * x[2];
  for (int8_t offset = -100; offset < 100; offset += 27)
    value += cos(value * offset / 100);
  for (unsigned width = 1; width < 40; width *= 2)
    value += x[1] / (width + value * value);
  for (uint64_t bits = UINT64_C(1) << 63; bits; bits >>= 13)
    value = value * x[2] + x[0];
  return value;
}

int main(void)
{
  double x[] = {0.3, 0.8, 0.6};
  CHECK_GRADIENT(ring_filter, x);
  return 0;
}
