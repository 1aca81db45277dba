/* The C library's checking wrappers mean what the plain functions do. */
/* { dg-do run } */
/* { dg-additional-options "-O2 -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2" } */
/* { dg-additional-runs "lto" } */

#include "check.h"

#include <string.h>

static volatile size_t count = 3;

__attribute__((differentiable)) double f(const double *x)
{
  double a[4];
  char text[32];
  size_t bytes = count * sizeof *a;
  memset(a, 0, sizeof a);
  memcpy(a, x, bytes);
  memmove(a + 1, a, bytes);
  snprintf(text, sizeof text, "%zu", bytes);
  printf("%.0s", text);
  return a[0] * a[2] * sin(a[3]) * (double)strlen(text);
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4, 2.25};
  CHECK_GRADIENT(f, x);
  return 0;
}
