#include "ir/map.h"

struct MapEntry {
  const void *key;
  union {
    const void *pointer;
    uintptr_t number;
  };
};

/* The entry that holds `key`, or the empty one where it belongs. */
static MapEntry *find(const Map *map, const void *key)
{
  unsigned mask = map->capacity - 1;
  unsigned at = (unsigned)((uintptr_t)key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
  while (map->entries[at].key && map->entries[at].key != key)
    at = (at + 1) & mask;
  return &map->entries[at];
}

static MapEntry *find_or_add(Map *map, const void *key)
{
  if (2 * map->count >= map->capacity) {
    Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 16;
    map->entries = arena_array(map->arena, MapEntry, map->capacity);
    for (unsigned i = 0; i < old.capacity; i++)
      if (old.entries[i].key)
        *find(map, old.entries[i].key) = old.entries[i];
  }
  MapEntry *entry = find(map, key);
  map->count += !entry->key;
  entry->key = key;
  return entry;
}

void *map_get(const Map *map, const void *key)
{
  return map->capacity ? (void *)find(map, key)->pointer : NULL;
}

void map_put(Map *map, const void *key, const void *value)
{
  find_or_add(map, key)->pointer = value;
}

void *map_entry(Map *map, const void *key, size_t size)
{
  MapEntry *entry = find_or_add(map, key);
  if (!entry->pointer)
    entry->pointer = arena_alloc(map->arena, size);
  return (void *)entry->pointer;
}

bool map_add(Map *map, const void *key)
{
  MapEntry *entry = find_or_add(map, key);
  bool is_new = !entry->pointer;
  entry->pointer = key;
  return is_new;
}

unsigned map_number(const Map *map, const void *key)
{
  return map->capacity ? (unsigned)find(map, key)->number : 0;
}

void map_put_number(Map *map, const void *key, unsigned number)
{
  find_or_add(map, key)->number = number;
}
