/* A derivative under -Os. */
/* { dg-do run } */
/* { dg-additional-options "-Os" } */

#include "mixed.h"

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(mixed, x);
  return 0;
}
