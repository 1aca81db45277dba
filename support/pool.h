/* The heap blocks that the steps of a checkpointed loop hand on. A freed one is kept for the place that made it, so a
   step that is run again gets the same blocks, with the same shadows. */
#ifndef AUTODIFF_SUPPORT_POOL_H
#define AUTODIFF_SUPPORT_POOL_H

#include "table.h"

typedef struct Bin Bin;
typedef struct Tracker Tracker;

/* It starts as zeros. */
typedef struct Pool {
  Bin *bins;
  Table records;
} Pool;

/* `tracker` is null but in a loop's first run. The block may be given to `free` once the pool is closed. */
void *pool_take(Pool *pool, int64_t site, uint64_t bytes, uint64_t alignment, Tracker *tracker);
/* For a block just taken, whose shadow the reverse sweep may clear. */
void *pool_shadow(Pool *pool, void *block, Tracker *tracker);
/* Zero for null. */
int64_t pool_capacity(const Pool *pool, void *block);
/* As `free`. A block from elsewhere waits until the pool is closed, and may be given again. */
void pool_give(Pool *pool, void *block, Tracker *tracker);
void pool_close(Pool *pool);

#endif
