/* Tests of passes/runtime/runtime.ir, which irtool has written as C with a cache of 1 MiB.

   With no argument this lists the tests, each with the message that it must stop with, if any. */
#include "runtime/runtime.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUTINE(name) __asm__("autodiff_v1_" name)
void begin(void *context, void *chunk, long size) ROUTINE("begin");
void end(void *context) ROUTINE("end");
char *reserve(void *context, long size) ROUTINE("reserve");
char *shadow_on_heap(void *context, long size, bool escapes) ROUTINE("shadow_on_heap");
char *shadow_on_tape(void *context, long size, bool escapes) ROUTINE("shadow_on_tape");
long shadow_size(void *context, void *shadow, bool searches) ROUTINE("shadow_size");
void shadow_free(void *context, void *shadow, bool searches) ROUTINE("shadow_free");
void shadow_retire(void *context, void *shadow) ROUTINE("shadow_retire");
void defer_free(void *context, void *block) ROUTINE("defer_free");
void note_lost(void *context, long range, void *address, long size) ROUTINE("note_lost");
void check_lost(void *context, void *address, long size, const char *message) ROUTINE("check_lost");
extern long cache[] ROUTINE("cache");

enum { KIB = 1024, CACHE_LIMIT = 1024 * KIB, CACHE_SLOTS = 16 };

static atomic_long allocations, live_blocks;
static bool is_exhausted, has_run;

void *counted_malloc(size_t size)
{
  allocations++, live_blocks++;
  return is_exhausted ? NULL : memset(malloc(size), 0xa5, size);
}

void *counted_calloc(size_t count, size_t size)
{
  allocations++, live_blocks++;
  return is_exhausted ? NULL : calloc(count, size);
}

void counted_free(void *block)
{
  live_blocks -= block != NULL;
  free(block);
}

/* After the runtime's own destructor. */
__attribute__((destructor(101))) static void report_balance(void)
{
  if (has_run)
    puts(live_blocks == 0 && cache[CACHE_SLOTS] == 0 ? "all freed" : "leaked");
}

static Context *start(Context *context)
{
  memset(context, 0xa5, sizeof *context);
  begin(context, NULL, 0);
  return context;
}

static bool is_filled(const char *block, long size, char byte)
{
  for (long i = 0; i < size; i++)
    if (block[i] != byte)
      return false;
  return (uintptr_t)block % TAPE_ALIGNMENT == 0;
}

/* Makes reservations, checks that none overlaps another, and returns a digest of their addresses. */
static uintptr_t use_tape(long size, int count)
{
  Context *context = start(&(Context){0});
  char *records[count];
  uintptr_t digest = 0;
  for (int i = 0; i < count; i++)
    records[i] = memset(reserve(context, size), i, size);
  for (int i = 0; i < count; i++) {
    assert(is_filled(records[i], size, (char)i));
    digest = 31 * digest + (uintptr_t)records[i];
  }
  end(context);
  return digest;
}

static void first_chunk_needs_no_heap(void)
{
  Context context;
  _Alignas(TAPE_ALIGNMENT) char chunk[64];
  begin(&context, chunk, sizeof chunk);
  assert(reserve(&context, 16) == chunk && reserve(&context, 48) == chunk + 16 && reserve(&context, 0) == chunk + 64);
  assert(allocations == 0);
  reserve(&context, 16);
  assert(allocations == 1);
  end(&context);
}

static void repeated_call_reuses_chunks(void)
{
  uintptr_t digest = use_tape(4 * KIB, 200);
  assert(allocations == 4); /* 64, 128, 256 and 512 KiB */
  use_tape(16, 1);
  assert(use_tape(4 * KIB, 200) == digest && allocations == 4);
}

static void cache_keeps_what_fits(void)
{
  use_tape(4 * KIB, 1000);
  assert(allocations > 4 && live_blocks == 4 && cache[CACHE_SLOTS] == 960 * KIB);
}

static void small_spares_are_freed(void)
{
  use_tape(4 * KIB, 40);
  use_tape(300 * KIB, 1);
  assert(allocations == 3 && live_blocks == 1);
  use_tape(2 * CACHE_LIMIT, 1);
  assert(live_blocks == 0);
}

static void nested_calls_fill_the_cache(void)
{
  Context contexts[2 * CACHE_SLOTS];
  for (unsigned i = 0; i < countof(contexts); i++)
    reserve(start(&contexts[i]), 16);
  for (unsigned i = 0; i < countof(contexts); i++)
    end(&contexts[i]);
  assert(live_blocks == CACHE_SLOTS);
}

static void *use_tapes(void *unused)
{
  for (int i = 0; i < 300; i++)
    use_tape(KIB, 1 + i * 37 % 150);
  return unused;
}

static void threads_share_the_cache(void)
{
  pthread_t threads[24];
  for (unsigned i = 0; i < countof(threads); i++)
    assert(pthread_create(&threads[i], NULL, use_tapes, NULL) == 0);
  for (unsigned i = 0; i < countof(threads); i++)
    pthread_join(threads[i], NULL);
  assert(cache[CACHE_SLOTS] > 0 && cache[CACHE_SLOTS] <= CACHE_LIMIT);
}

static void heap_shadows(void)
{
  Context *context = start(&(Context){0});
  char *freed = shadow_on_heap(context, 24, false), *left = shadow_on_heap(context, 0, false);
  char *freed_escaping = shadow_on_heap(context, 40, true), *escaped = shadow_on_heap(context, 8, true), foreign[8];
  assert(is_filled(freed, 24, 0) && is_filled(freed_escaping, 40, 0) && left);
  assert(shadow_size(context, freed, false) == 24 && shadow_size(context, freed, true) == 24);
  assert(shadow_size(context, freed_escaping, true) == 40 && shadow_size(context, foreign, true) == 0);
  assert(shadow_size(context, NULL, false) == 0);
  shadow_free(context, NULL, false);
  shadow_free(context, foreign, true);
  assert(live_blocks == 6);
  shadow_free(context, freed, false);
  shadow_free(context, freed_escaping, true);
  assert(live_blocks == 3);
  end(context);
  assert(live_blocks == 1 && is_filled(escaped, 8, 0));
  counted_free(escaped);
}

static void tape_shadows(void)
{
  Context *context = start(&(Context){0});
  char *inner = shadow_on_tape(context, 21, false), *retired = shadow_on_tape(context, 32, true);
  char *escaped = shadow_on_tape(context, 8, true), foreign[8];
  assert(is_filled(inner, 21, 0) && is_filled(reserve(context, 16), 0, 0));
  shadow_free(context, inner, true);
  shadow_retire(context, inner);
  shadow_retire(context, foreign);
  shadow_retire(context, retired);
  assert(shadow_size(context, inner, false) == 21 && shadow_size(context, retired, true) == 32);
  assert(is_filled(retired, 32, 0));
  end(context);
  assert(is_filled(escaped, 8, 0));
  counted_free(escaped);
}

/* Too many for a search that walks them all. */
static void many_searches(void)
{
  enum { COUNT = 300000, STRIDE = 7919 };
  static char *blocks[COUNT];
  Context *context = start(&(Context){0});
  for (long i = 0; i < COUNT; i++) {
    blocks[i] = shadow_on_heap(context, i % 50, i % 2);
    assert(shadow_size(context, blocks[i / 2], true) == i / 2 % 50);
  }
  for (long i = 0; i < COUNT; i++) {
    long at = i * STRIDE % COUNT;
    if (at % 4)
      shadow_free(context, blocks[at], at % 2);
  }
  end(context);
}

static void frees_wait_for_the_end(void)
{
  Context *context = start(&(Context){0});
  defer_free(context, NULL);
  for (int i = 0; i < 10000; i++)
    defer_free(context, counted_malloc(8));
  assert(live_blocks > 10000);
  end(context);
}

static char memory[100];

static Context *with_losses(Context *context)
{
  check_lost(start(context), memory, sizeof memory, "nothing is lost yet");
  note_lost(context, 0, memory + 10, 5);
  note_lost(context, LOST_RANGES - 1, memory + 70, 10);
  note_lost(context, LOST_RANGES - 1, memory + 50, 10);
  note_lost(context, 3, memory + 30, 0);
  return context;
}

static void reads_beside_lost_ranges(void)
{
  Context *context = with_losses(&(Context){0});
  check_lost(context, memory, 10, "before");
  check_lost(context, memory + 15, 35, "between");
  check_lost(context, memory + 80, 20, "after");
  check_lost(context, memory + 12, 0, "no bytes");
  end(context);
}

static void read_of_lost_range(void)
{
  check_lost(with_losses(&(Context){0}), memory + 79, 8, "lost");
}

static void negative_size(void)
{
  reserve(start(&(Context){0}), -16);
}

static void absurd_size(void)
{
  shadow_on_tape(start(&(Context){0}), INT64_MAX, false);
}

static void failed_malloc(void)
{
  is_exhausted = true;
  reserve(start(&(Context){0}), 16);
}

static void failed_calloc(void)
{
  is_exhausted = true;
  shadow_on_heap(start(&(Context){0}), 16, false);
}

#define TEST(name) #name, name
#define NO_MEMORY "no memory left for the tape; checkpoint the longest loop, or use the tangent"

static const struct {
  const char *name;
  void (*run)(void);
  const char *message;
} tests[] = {
    {TEST(first_chunk_needs_no_heap), ""},
    {TEST(repeated_call_reuses_chunks), ""},
    {TEST(cache_keeps_what_fits), ""},
    {TEST(small_spares_are_freed), ""},
    {TEST(nested_calls_fill_the_cache), ""},
    {TEST(threads_share_the_cache), ""},
    {TEST(heap_shadows), ""},
    {TEST(tape_shadows), ""},
    {TEST(many_searches), ""},
    {TEST(frees_wait_for_the_end), ""},
    {TEST(reads_beside_lost_ranges), ""},
    {TEST(read_of_lost_range), "lost"},
    {TEST(negative_size), NO_MEMORY},
    {TEST(absurd_size), NO_MEMORY},
    {TEST(failed_malloc), NO_MEMORY},
    {TEST(failed_calloc), NO_MEMORY},
};

int main(int count, char **arguments)
{
  for (unsigned i = 0; i < countof(tests); i++)
    if (count < 2) {
      printf("%s %s\n", tests[i].name, tests[i].message);
    } else if (strcmp(arguments[1], tests[i].name) == 0) {
      tests[i].run();
      has_run = true;
    }
  return 0;
}
