/* A union holds a double or an integer, and each is read as it was written. */
/* { dg-do run } */

#include "check.h"

struct number {
  int is_real;
  union {
    double real;
    long whole;
  } as;
};

static double value_of(const struct number *n)
{
  return n->is_real ? n->as.real : n->as.whole;
}

__attribute__((differentiable)) double mixed_product(const double *x)
{
  struct number slot;
  double product = 1;
  for (int i = 0; i < 5; i++) {
    slot.is_real = i % 2 == 0;
    if (slot.is_real)
      slot.as.real = x[i / 2] + product;
    else
      slot.as.whole = i + 1;
    product *= value_of(&slot);
  }
  return product;
}

int main(void)
{
  double x[] = {-0.7, 0.4, -1.1};
  CHECK_GRADIENT(mixed_product, x);
  return 0;
}
