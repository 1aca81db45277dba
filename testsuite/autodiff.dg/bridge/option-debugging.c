/* A derivative under -Og. */
/* { dg-do run } */
/* { dg-additional-options "-Og -g3" } */
/* { dg-additional-runs "lto" } */

#include "mixed.h"

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(mixed, x);
  return 0;
}
