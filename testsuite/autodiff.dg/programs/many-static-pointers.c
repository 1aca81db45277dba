/* Hundreds of static pointers, set elsewhere, do not all come to lead everywhere. That would take minutes. */
/* { dg-do run } */

#include "check.h"

#define FIVE(F, n) F(n##0) F(n##1) F(n##2) F(n##3) F(n##4)
#define TWENTY_FIVE(F, n) FIVE(F, n##0) FIVE(F, n##1) FIVE(F, n##2) FIVE(F, n##3) FIVE(F, n##4)
#define HUNDRED(F, n) TWENTY_FIVE(F, n##0) TWENTY_FIVE(F, n##1) TWENTY_FIVE(F, n##2) TWENTY_FIVE(F, n##3)
#define ALL(F) HUNDRED(F, 1) HUNDRED(F, 2)

#define DECLARE(n) static int count##n, *pointer##n, **handle##n;
#define LINK(n) pointer##n = &count##n, handle##n = &pointer##n;
#define USE(n) **handle##n = *byte + count##n * *pointer##n / 2;

ALL(DECLARE)
static char one = 1, *byte;

static void link_all(void)
{
  ALL(LINK)
  byte = &one;
}

__attribute__((differentiable)) double f(const double *x)
{
  ALL(USE)
  return x[0] * x[1] * count1000;
}

int main(void)
{
  double x[] = {1.5, 0.7};
  link_all();
  CHECK_GRADIENT(f, x);
  return 0;
}
