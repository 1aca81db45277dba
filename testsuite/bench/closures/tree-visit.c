/* In-order visits of a balanced tree, with two visitors that each read one capture and update another. */
#include "bench.h"

enum { NODES = 1023, PASSES = 3000 };
struct node {
  struct node *left, *right;
  int key;
};
static struct node *root;

#define LIST(...) __VA_ARGS__
#define WALK(name, PARAMETERS, ARGUMENTS, VISIT)                                                                       \
  SEPARATE static void name(const struct node *n, PARAMETERS)                                                          \
  {                                                                                                                    \
    for (; n; n = n->right) {                                                                                          \
      if (n->left)                                                                                                     \
        name(n->left, ARGUMENTS);                                                                                      \
      VISIT;                                                                                                           \
    }                                                                                                                  \
  }

WALK(walk_nested, void (*visit)(int), visit, visit(n->key))
WALK(walk_context, LIST(void (*visit)(int, void *), void *context), LIST(visit, context), visit(n->key, context))
WALK(walk_weigh, LIST(long *total, int k), LIST(total, k), *total += n->key * k)
WALK(walk_count, LIST(long *total, int k), LIST(total, k), *total += n->key < k)

static double nested(void)
{
  long total = 0;
  for (int k = 0; k < PASSES; k++) {
    void weigh(int key)
    {
      total += key * k;
    }
    void count(int key)
    {
      total += key < k;
    }
    walk_nested(root, weigh);
    walk_nested(root, count);
  }
  return total;
}

struct tally {
  long total;
  int k;
};

static void weigh(int key, void *context)
{
  struct tally *t = context;
  t->total += key * t->k;
}

static void count(int key, void *context)
{
  struct tally *t = context;
  t->total += key < t->k;
}

static double context(void)
{
  struct tally t = {0, 0};
  for (; t.k < PASSES; t.k++) {
    walk_context(root, weigh, &t);
    walk_context(root, count, &t);
  }
  return t.total;
}

static double by_hand(void)
{
  long total = 0;
  for (int k = 0; k < PASSES; k++) {
    walk_weigh(root, &total, k);
    walk_count(root, &total, k);
  }
  return total;
}

static struct node *build(int count)
{
  if (count == 0)
    return NULL;
  struct node *n = malloc(sizeof *n);
  n->key = next_random() % 1000;
  n->left = build(count / 2);
  n->right = build(count - count / 2 - 1);
  return n;
}

int main(void)
{
  root = build(NODES);
  return compare("tree visit", nested, context, by_hand);
}
