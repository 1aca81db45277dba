/* The caller's expression tree shares a leaf, and its shadow shares that leaf's and omits a subtree. */
/* { dg-do run } */

#include "check.h"

struct expression {
  char kind;
  double number;
  struct expression *left, *right;
};

__attribute__((differentiable)) double evaluate(const struct expression *node)
{
  switch (node->kind) {
  case '+':
    return evaluate(node->left) + evaluate(node->right);
  case '*':
    return evaluate(node->left) * evaluate(node->right);
  case 'e':
    return exp(node->number * evaluate(node->left));
  default:
    return node->number;
  }
}

int main(void)
{
  struct expression leaf = {'n', 0.7}, frozen = {'n', 2}, decay = {'e', -1.5, &leaf};
  struct expression sum = {'+', 0, &leaf, &frozen}, root = {'*', 0, &decay, &sum};
  struct expression dleaf = {0}, ddecay = {.left = &dleaf}, dsum = {.left = &dleaf};
  struct expression droot = {.left = &ddecay, .right = &dsum};

  evaluate_adjoint(&root, &droot, 1);
  CHECK_SLOPE(dleaf.number, evaluate(&root), leaf.number);
  CHECK_SLOPE(ddecay.number, evaluate(&root), decay.number);
  CHECK(droot.number == 0 && dsum.number == 0);

  double slope;
  evaluate_tangent(&root, &droot, &slope);
  CHECK_CLOSE(slope, dleaf.number * dleaf.number + ddecay.number * ddecay.number);
  return 0;
}
