/* A list is built, reversed in place and freed during the call. */
/* { dg-do run } */
/* { dg-additional-runs "collect" } */

#include "check.h"

struct node {
  struct node *next;
  double value;
};

__attribute__((differentiable)) double through_list(const double *x)
{
  struct node *head = NULL, *reversed = NULL;
  for (int i = 0; i < 4; i++) {
    struct node *node = malloc(sizeof *node);
    if (!node)
      abort();
    node->value = head ? x[i] * head->value + 1 : x[i];
    node->next = head;
    head = node;
  }
  while (head) {
    struct node *node = head;
    head = node->next;
    node->next = reversed;
    reversed = node;
  }
  double result = 1;
  while (reversed) {
    struct node *node = reversed;
    result = sin(result * node->value);
    reversed = node->next;
    free(node);
  }
  return result;
}

int main(void)
{
  double x[] = {0.9, 0.5, -0.3, 1.2};
  CHECK_GRADIENT(through_list, x);
  return 0;
}
