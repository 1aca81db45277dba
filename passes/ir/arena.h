/* Memory that is freed all at once, and the growable lists that live in it. */
#ifndef AUTODIFF_ARENA_H
#define AUTODIFF_ARENA_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct ArenaChunk ArenaChunk;

/* A zeroed Arena is an empty one. */
typedef struct Arena {
  ArenaChunk *chunks;
  char *cursor;
  size_t left;
} Arena;

/* The memory is zeroed. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void arena_free(Arena *arena);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments) __attribute__((format(printf, 2, 0)));

#define arena_new(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define arena_array(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))

#define countof(array) ((unsigned)(sizeof(array) / sizeof *(array)))

/* A zeroed list is an empty one. */
#define LIST_OF(T)                                                                                                     \
  struct {                                                                                                             \
    T *items;                                                                                                          \
    unsigned count, capacity;                                                                                          \
  }

/* Returns `items`, moved if need be to where there is room for one more. */
void *list_make_room(Arena *arena, void *items, unsigned count, unsigned *capacity, size_t item_size)
    __attribute__((returns_nonnull));

#define list_push(arena, list, ...)                                                                                    \
  __extension__({                                                                                                      \
    __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                                                   \
    __typeof__(&(list)) list_ = &(list);                                                                               \
    list_->items = (__typeof__(list_->items))list_make_room(arena, (void *)list_->items, list_->count,                 \
                                                            &list_->capacity, sizeof pushed_);                         \
    list_->items[list_->count++] = pushed_;                                                                            \
    (void)0;                                                                                                           \
  })

#define list_last(list) ((list).items[(list).count - 1])
#define list_pop(list) ((list).items[--(list).count])

/* Binds a copy of each item in turn. Items pushed by the body are visited too; `break` and `continue` work. */
#define for_each(item, list)                                                                                           \
  for (unsigned item##_at = 0, item##_open = 0; !item##_open && item##_at < (list).count; item##_at++)                 \
    for (__typeof__(*(list).items) item = (item##_open = 1, (list).items[item##_at]); item##_open; item##_open = 0)

#endif
