/* An adjoint stops when a list's shadow runs into the list itself, as after a shallow copy. */
/* { dg-do run } */
/* { dg-output "^libautodiff: in the adjoint of 'product', a shadow is the data itself" } */

#include "stop.h"

struct node {
  double value;
  struct node *next;
};

__attribute__((differentiable)) double product(const struct node *node)
{
  double result = 1;
  for (; node; node = node->next)
    result *= node->value;
  return result;
}

int main(void)
{
  struct node second = {2, NULL}, first = {3, &second}, dsecond = {0, NULL}, dfirst = {0, &dsecond};
  product_adjoint(&first, &dfirst, 1);
  CHECK_CLOSE(dfirst.value, 2);
  CHECK_CLOSE(dsecond.value, 3);
  dfirst.next = &second;
  expect_abort();
  product_adjoint(&first, &dfirst, 1);
  return 1;
}
