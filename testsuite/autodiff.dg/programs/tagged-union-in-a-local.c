/* A local tagged union is read as it was written, and is no pun. */
/* { dg-do run } */

#include "check.h"

struct tagged {
  int tag;
  union {
    double number;
    long whole;
  } as;
};

__attribute__((differentiable)) double f(const double *x)
{
  struct tagged t;
  if (x[0] > 0)
    t.tag = 0, t.as.number = x[0] * x[1];
  else
    t.tag = 1, t.as.whole = 3;
  return t.tag == 0 ? t.as.number : x[1] * t.as.whole;
}

int main(void)
{
  double x[] = {1.5, 0.7}, y[] = {-1.5, 0.7};
  CHECK_GRADIENT(f, x);
  CHECK_GRADIENT(f, y);
  return 0;
}
