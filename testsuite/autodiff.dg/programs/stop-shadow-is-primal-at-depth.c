/* A shadow struct copied from its primal still points to the primal's data, so the adjoint stops. */
/* { dg-do run } */
/* { dg-output "^libautodiff: " } */

#include "stop.h"

struct series {
  int n;
  double *value;
};

__attribute__((differentiable)) double product(const struct series *series)
{
  double product = 1;
  for (int i = 0; i < series->n; i++)
    product *= series->value[i];
  return product;
}

int main(void)
{
  struct series series = {3, (double[]){1, 2, 3}}, dseries = series;
  expect_abort();
  product_adjoint(&series, &dseries, 1);
  return 1;
}
