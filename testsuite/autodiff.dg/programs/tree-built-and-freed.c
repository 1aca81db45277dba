/* A search tree is built through pointers to pointers, summed in place by recursion, and freed. */
/* { dg-do run } */

#include "check.h"

struct node {
  struct node *child[2];
  double key, total;
};

static void insert(struct node **link, double key)
{
  while (*link)
    link = &(*link)->child[key > (*link)->key];
  *link = calloc(1, sizeof **link);
  (*link)->key = key;
}

static double accumulate(struct node *node)
{
  if (!node)
    return 0.5;
  node->total = node->key * accumulate(node->child[0]) + sin(accumulate(node->child[1]));
  return node->total;
}

static void destroy(struct node *node)
{
  if (!node)
    return;
  destroy(node->child[0]);
  destroy(node->child[1]);
  free(node);
}

__attribute__((differentiable)) double score(const double *x)
{
  struct node *root = NULL;
  for (int i = 0; i < 6; i++)
    insert(&root, x[i] * x[i]);
  double total = accumulate(root);
  total *= root->child[0]->total;
  destroy(root);
  return total;
}

int main(void)
{
  double x[] = {1, 0.6, -1.4, 0.2, -0.8, 1.2};
  CHECK_GRADIENT(score, x);
  return 0;
}
