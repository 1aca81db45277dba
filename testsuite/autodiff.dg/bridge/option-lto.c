/* A derivative under link-time optimization with a partition for each function. */
/* { dg-do run } */
/* { dg-prune-output "lto-wrapper" } */
/* { dg-additional-options "-flto -flto-partition=max -fstrict-aliasing" } */

#include "mixed.h"

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(mixed, x);
  return 0;
}
