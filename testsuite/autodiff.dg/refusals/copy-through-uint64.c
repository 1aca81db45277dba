/* Active doubles are moved, unchanged, through an array of 64-bit integers. */
/* { dg-do run } */

#include <stdint.h>
#include <string.h>
#include "check.h"

__attribute__((differentiable)) double reversed_dot(const double *x)
{
  uint64_t word[3];
  double sum = 0;
  for (int i = 0; i < 3; i++)
    memcpy(&word[2 - i], &x[i], sizeof *word);
  for (int i = 0; i < 3; i++) {
    union {
      uint64_t bits;
      double value;
    } cell = {word[i]};
    sum += (i + 1) * cell.value * x[i];
  }
  return sum;
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4};
  CHECK_GRADIENT(reversed_dot, x);
  return 0;
}
