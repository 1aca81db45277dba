/* A queue of untyped items, a list with a static head, and a tree that keeps functions and data in one union. */
/* { dg-do run } */

#include <stddef.h>
#include <string.h>
#include "check.h"

struct queue {
  char *data;
  size_t count, size;
};

struct item {
  double value;
  int weight;
};

static void push(struct queue *queue, const void *item)
{
  queue->data = realloc(queue->data, (queue->count + 1) * queue->size);
  memcpy(queue->data + queue->count++ * queue->size, item, queue->size);
}

static void shift(struct queue *queue, void *item)
{
  memcpy(item, queue->data, queue->size);
  memmove(queue->data, queue->data + queue->size, --queue->count * queue->size);
}

__attribute__((differentiable)) double queued(const double *x)
{
  struct queue queue = {.size = sizeof(struct item)};
  for (int i = 0; i < 4; i++)
    push(&queue, &(struct item){i == 2 ? 5 : x[i] * x[2], i + 1});
  double sum = 0;
  while (queue.count) {
    struct item item;
    shift(&queue, &item);
    sum = sum * x[0] + item.value * item.weight;
  }
  free(queue.data);
  return sum;
}

struct link {
  struct link *next, *previous;
};

struct body {
  double mass;
  struct link link;
};

static struct link all = {&all, &all};

__attribute__((differentiable)) double linked(const double *x)
{
  all.next = all.previous = &all;
  for (int i = 0; i < 4; i++) {
    struct body *body = malloc(sizeof *body);
    body->mass = x[i] * x[0];
    body->link.next = all.next;
    body->link.previous = &all;
    all.next->previous = &body->link;
    all.next = &body->link;
  }
  double sum = 0;
  while (all.next != &all) {
    struct body *body = (struct body *)((char *)all.next - offsetof(struct body, link));
    sum = sum * x[1] + body->mass;
    body->link.previous->next = body->link.next;
    body->link.next->previous = body->link.previous;
    free(body);
  }
  return sum;
}

struct node {
  struct node *argument;
  union {
    const double *variable;
    double (*function)(double);
  };
};

static double evaluate(const struct node *node)
{
  return node->argument ? node->function(evaluate(node->argument)) : *node->variable;
}

static struct node *new_node(struct node node)
{
  struct node *copy = malloc(sizeof node);
  *copy = node;
  return copy;
}

__attribute__((differentiable)) double evaluated(const double *x)
{
  struct node *leaf = new_node((struct node){NULL, .variable = x + 1});
  struct node *sine = new_node((struct node){leaf, .function = sin}), root = {sine, .function = exp};
  double product = evaluate(&root) * evaluate(sine);
  free(sine);
  free(leaf);
  return product;
}

int main(void)
{
  double x[] = {1.3, 0.7, -0.4, 2.1};
  CHECK_GRADIENT(queued, x);
  CHECK_GRADIENT(linked, x);
  CHECK_GRADIENT(evaluated, x);
  return 0;
}
