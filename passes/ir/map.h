/* A hash map from pointers to pointers, for side tables. It cannot be iterated, so no result depends on addresses. */
#ifndef AUTODIFF_MAP_H
#define AUTODIFF_MAP_H

#include "ir/arena.h"

typedef struct MapEntry MapEntry;

/* `(Map){.arena = arena}` is an empty map. */
typedef struct Map {
  Arena *arena;
  MapEntry *entries;
  unsigned count, capacity;
} Map;

/* Null if absent. */
void *map_get(const Map *map, const void *key);
void map_put(Map *map, const void *key, const void *value);

/* The entry for `key`, which starts as `size` zeroed bytes. */
void *map_entry(Map *map, const void *key, size_t size) __attribute__((returns_nonnull));

/* Uses the map as a set. Returns whether `key` is new. */
bool map_add(Map *map, const void *key);

/* Uses the map for counts or indices; zero if absent. */
unsigned map_number(const Map *map, const void *key);
void map_put_number(Map *map, const void *key, unsigned number);

#endif
