#include "closure/intern.h"

#include <string.h>

typedef struct Copy {
  const struct Copy *next; /* with the same hash */
  size_t size;
  unsigned char bytes[];
} Copy;

static uintptr_t hash_of(const unsigned char *bytes, size_t size)
{
  uint64_t hash = size;
  for (size_t at = 0; at < size; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
    hash = (hash ^ word ^ hash >> 29) * 0x9e3779b97f4a7c15U;
  }
  return hash | 1; /* null is no key */
}

const void *intern(Map *pool, const void *bytes, size_t size)
{
  const void *key = (const void *)hash_of(bytes, size); /* NOLINT(performance-no-int-to-ptr) */
  const Copy *first = map_get(pool, key);
  for (const Copy *copy = first; copy; copy = copy->next)
    if (copy->size == size && memcmp(copy->bytes, bytes, size) == 0)
      return copy->bytes;
  Copy *copy = arena_alloc(pool->arena, sizeof *copy + size);
  copy->next = first;
  copy->size = size;
  memcpy(copy->bytes, bytes, size);
  map_put(pool, key, copy);
  return copy->bytes;
}
