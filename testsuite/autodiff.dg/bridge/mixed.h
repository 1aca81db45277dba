/* A function with loops, a tape, the heap, recursion and pointers in memory, to be compiled under several options. */
#ifndef MIXED_H
#define MIXED_H

#include "check.h"

typedef struct Node {
  struct Node *next;
  double *value;
  int weight;
} Node;

static double fold(const Node *node)
{
  return node ? sin(*node->value + fold(node->next)) * node->weight : 0;
}

__attribute__((differentiable)) double mixed(const double *x)
{
  enum { COUNT = 9 };
  Node nodes[COUNT];
  double *values = malloc(COUNT * sizeof *values), state = x[0];
  for (int i = 0; i < COUNT; i++) {
    state = sqrt(1 + state * state) * cos(x[i % 4]) / 2 + pow(x[3], 1.5) * exp(-fabs(x[1]));
    values[i] = state;
    nodes[i] = (Node){i ? &nodes[i - 1] : NULL, &values[i], 1 + i % 2};
  }
  double result = fold(&nodes[COUNT - 1]);
  free(values);
  return result;
}

#endif
