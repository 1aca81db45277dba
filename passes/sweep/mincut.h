/* The minimum cut of a flow network. */
#ifndef AUTODIFF_MINCUT_H
#define AUTODIFF_MINCUT_H

#include "ir/arena.h"

#define UNCUTTABLE (INT64_C(1) << 62)

enum { SOURCE, SINK };

typedef struct Arc {
  unsigned to, next; /* `next` is one more than the index of the next arc from the same vertex */
  int64_t room;
} Arc;

typedef struct Network {
  Arena *arena;
  LIST_OF(unsigned) first_arcs;
  LIST_OF(Arc) arcs; /* each beside its reverse */
} Network;

/* It has the source and the sink. */
Network new_network(Arena *arena);
unsigned add_vertex(Network *network);
void add_arc(Network *network, unsigned from, unsigned to, int64_t capacity);

/* For each vertex, whether it is on the source's side of the minimum cut that is nearest the source. */
const bool *cut_network(Network *network);

#endif
