/* The state of one outermost call of a derivative, or of one thread in it. passes/runtime/runtime.ir works on it. */
#ifndef AUTODIFF_SUPPORT_CONTEXT_H
#define AUTODIFF_SUPPORT_CONTEXT_H

#include "exchange.h"

#include <stdint.h>

enum { TAPE_ALIGNMENT = 16 };

/* The addresses from `low` up to `high`. */
typedef struct Stretch {
  uint64_t low, high;
} Stretch;

/* The start of a chunk of tape. */
typedef struct TapeChunk {
  struct TapeChunk *next;
  int64_t size; /* with this header */
} TapeChunk;

typedef struct Context {
  char *cursor, *limit;
  TapeChunk *first_chunk, *last_chunk; /* those in use; spare ones hang from the last */
  /* Of a thread in a team, and otherwise null: moves on to a chunk with so much room, and returns its start. */
  void *(*borrow)(struct Context *context, int64_t size);
  void *deferred;
  void *fresh; /* the nodes that no search has yet put in a bucket */
  void *buckets;
  uint64_t bucket_count, node_count;
  void *listed_blocks;
  uint64_t has_lost;
  void *messenger;
  struct Team *relay;          /* the region whose threads are taking turns with this context, or null */
  Stretch ranges[LOST_RANGES]; /* set when `has_lost` is */
} Context;

#endif
