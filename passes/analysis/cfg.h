/* The control-flow graph of a flat body, as a tree of loops that each have one entry. */
#ifndef AUTODIFF_CFG_H
#define AUTODIFF_CFG_H

#include "ir/ir.h"

typedef struct Cycle Cycle;
typedef struct Node Node;
typedef LIST_OF(Node *) NodeList;

struct Node {
  Block *block;
  unsigned id;
  NodeList successors, predecessors; /* one for each edge; successors are in the terminator's order */
  Cycle *cycle;                      /* the innermost */
  bool can_return;
  unsigned visit, lowest; /* for finding cycles */
  bool is_on_stack;
};

/* The outermost one is the whole function. */
struct Cycle {
  Cycle *parent;
  Node *header;
  NodeList members; /* those of inner cycles too */
};

/* Reroutes all edges to `entries` through a new node that chooses among them, and returns the nodes that it adds. */
typedef NodeList EntryMerger(void *context, NodeList entries);

typedef struct Graph {
  Arena *arena;
  NodeList nodes; /* the entry first */
} Graph;

/* Of the blocks that the entry reaches. */
Graph build_graph(Arena *arena, const Function *function);
Node *add_node(Graph *graph, Block *block);
void add_edge(Graph *graph, Node *from, Node *to);

/* A path that never returns belongs to the cycle that it leaves, so that `assert` is no exit. */
Cycle *find_cycles(Graph *graph, EntryMerger *merge_entries, void *context);

static inline bool returns_twice(const Instr *instr)
{
  return called_function(instr) && called_function(instr)->returns_twice;
}

#endif
