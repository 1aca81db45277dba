/* Which blocks are in use is part of the loop's state, so checkpoints put it back. Which blocks exist is not: that
   only grows, and a step that is run again finds there what its first run added. */
#include "pool.h"

#include "allocate.h"
#include "footprint.h"

#include <stdlib.h>

enum { SMALLEST_BLOCK = 16 };

typedef struct Pooled Pooled;

/* Sizes are powers of two, so that a state that grows can reuse blocks too. */
struct Bin {
  Bin *next;
  int64_t site, capacity;
  uint64_t alignment;
  Pooled *oldest;
  struct {
    Pooled *spare, *youngest;
  } state;
};

struct Pooled {
  Filed filed; /* under the block */
  Pooled *younger;
  Bin *bin; /* null for a block from elsewhere */
  char *shadow;
  Pooled *next_spare; /* state */
};

static void note(Tracker *tracker, void *start, int64_t size, int64_t touch)
{
  if (tracker)
    track_touch(tracker, start, size, 0, 1, touch);
}

static void *allocate_lasting(int64_t size, Tracker *tracker)
{
  void *made = allocate_or_stop(1, size);
  note(tracker, made, size, TOUCH_FORGET);
  return made;
}

static Pooled *add_record(Pool *pool, Bin *bin, char *block, Tracker *tracker)
{
  Pooled *record = allocate_lasting(sizeof *record, tracker);
  record->bin = bin;
  file_under(&pool->records, block, &record->filed);
  return record;
}

static Pooled *find_record(const Pool *pool, const void *block)
{
  return find_filed(&pool->records, block);
}

static Bin *find_bin(Pool *pool, int64_t site, uint64_t bytes, uint64_t alignment, Tracker *tracker)
{
  stop_if((bytes | alignment) > (uint64_t)INT64_MAX / 2, "no memory left for a derivative");
  int64_t capacity = (int64_t)alignment;
  while (capacity < (int64_t)bytes)
    capacity *= 2;
  for (Bin *bin = pool->bins; bin; bin = bin->next)
    if (bin->site == site && bin->capacity == capacity && bin->alignment == alignment)
      return bin;
  Bin *bin = allocate_lasting(sizeof *bin, tracker);
  bin->next = pool->bins;
  bin->site = site;
  bin->capacity = capacity;
  bin->alignment = alignment;
  return pool->bins = bin;
}

static char *new_block(const Bin *bin, Tracker *tracker)
{
  char *block = aligned_alloc(bin->alignment, bin->capacity);
  stop_if(!block, "no memory left for a derivative");
  note(tracker, block, bin->capacity, TOUCH_FORGET);
  return block;
}

void *pool_take(Pool *pool, int64_t site, uint64_t bytes, uint64_t alignment, Tracker *tracker)
{
  Bin *bin = find_bin(pool, site, bytes, alignment < SMALLEST_BLOCK ? SMALLEST_BLOCK : alignment, tracker);
  note(tracker, &bin->state, sizeof bin->state, TOUCH_READ | TOUCH_WRITE);
  Pooled *spare = bin->state.spare;
  if (spare) {
    note(tracker, (void *)&spare->next_spare, sizeof(Pooled *), TOUCH_READ);
    bin->state.spare = spare->next_spare;
    return spare->filed.address;
  }
  Pooled **unused = bin->state.youngest ? &bin->state.youngest->younger : &bin->oldest;
  if (!*unused)
    *unused = add_record(pool, bin, new_block(bin, tracker), tracker);
  bin->state.youngest = *unused;
  return (*unused)->filed.address;
}

void *pool_shadow(Pool *pool, void *block, Tracker *tracker)
{
  Pooled *record = find_record(pool, block);
  if (record->shadow)
    note(tracker, record->shadow, record->bin->capacity, TOUCH_SPOIL);
  else
    record->shadow = allocate_lasting(record->bin->capacity, tracker);
  return record->shadow;
}

int64_t pool_capacity(const Pool *pool, void *block)
{
  return block ? find_record(pool, block)->bin->capacity : 0;
}

void pool_give(Pool *pool, void *block, Tracker *tracker)
{
  Pooled *record = find_record(pool, block);
  if (block && !record)
    add_record(pool, NULL, block, tracker);
  if (!record || !record->bin)
    return;
  note(tracker, &record->bin->state, sizeof record->bin->state, TOUCH_READ | TOUCH_WRITE);
  note(tracker, (void *)&record->next_spare, sizeof(Pooled *), TOUCH_READ | TOUCH_WRITE);
  record->next_spare = record->bin->state.spare;
  record->bin->state.spare = record;
}

void pool_close(Pool *pool)
{
  for (Bin *bin = pool->bins, *next; bin; bin = next) {
    for (const Pooled *spare = bin->state.spare; spare; spare = spare->next_spare)
      free(spare->filed.address);
    next = bin->next;
    free(bin);
  }
  for (uint64_t i = 0; i < pool->records.bucket_count; i++)
    for (Pooled *record = (Pooled *)pool->records.buckets[i], *next; record; record = next) {
      next = (Pooled *)record->filed.same_bucket;
      free(record->bin ? record->shadow : record->filed.address);
      free(record);
    }
  free((void *)pool->records.buckets);
}
