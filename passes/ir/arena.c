#include "ir/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct ArenaChunk {
  ArenaChunk *next;
  size_t size;
  max_align_t data[];
};

enum { FIRST_CHUNK = 1 << 12, LARGEST_CHUNK = 1 << 20 };

static void add_chunk(Arena *arena, size_t needed)
{
  size_t size = arena->chunks ? 2 * arena->chunks->size : FIRST_CHUNK;
  if (size > LARGEST_CHUNK)
    size = LARGEST_CHUNK;
  if (size < needed)
    size = needed;
  ArenaChunk *chunk = calloc(1, sizeof *chunk + size);
  if (!chunk) {
    fputs("libautodiff: out of memory\n", stderr);
    exit(EXIT_FAILURE);
  }
  chunk->next = arena->chunks;
  chunk->size = size;
  *arena = (Arena){chunk, (char *)chunk->data, size};
}

void *arena_alloc(Arena *arena, size_t size)
{
  size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
  if (!arena->chunks || size > arena->left)
    add_chunk(arena, size);
  void *memory = arena->cursor;
  arena->cursor += size;
  arena->left -= size;
  return memory;
}

void arena_free(Arena *arena)
{
  for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    free(chunk);
  }
  *arena = (Arena){0};
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
  va_list again;
  va_copy(again, arguments);
  size_t size = (size_t)vsnprintf(NULL, 0, format, again) + 1;
  va_end(again);
  char *text = arena_alloc(arena, size);
  vsnprintf(text, size, format, arguments);
  return text;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  char *text = arena_vprintf(arena, format, arguments);
  va_end(arguments);
  return text;
}

void *list_make_room(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t item_size)
{
  if (count < *capacity)
    return items;
  *capacity = count ? 2 * count : 2;
  void *moved = arena_alloc(arena, *capacity * item_size);
  if (count)
    memcpy(moved, items, count * item_size);
  return moved;
}
