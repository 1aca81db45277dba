/* Finds a loop's footprint, with a few bits for each byte that it touches.

   A byte's value is saved when it is first known to be state, and that value serves for the start of the loop. Either
   nothing has written it yet, or no step so far has read what an earlier one left there. */
#include "footprint.h"

#include "allocate.h"
#include "table.h"
#include "waiting.h"

#include <stdlib.h>
#include <string.h>

enum { WORD = 64, WORDS = 64, PAGE = WORD * WORDS };

typedef struct Interval {
  int64_t low, high;
} Interval;

typedef struct Page {
  Filed filed; /* under its start */
  struct Page *older;
  int64_t step;                      /* that `refreshed` is about */
  Interval all_exposed, all_written; /* shortcuts */
  uint64_t exposed[WORDS], written[WORDS], refreshed[WORDS], created[WORDS];
  char *first_values;
} Page;

struct Tracker {
  Table pages;
  Page *newest, *latest;
  int64_t step;
  bool reads_anywhere;
  /* Null until a team shares the tracker, so that other programs need no library of threads. */
  void (*acquire)(pthread_mutex_t *);
  pthread_mutex_t lock;
};

static Page *find_page(Tracker *tracker, char *start)
{
  Page *page = find_filed(&tracker->pages, start);
  if (page)
    return page;
  page = allocate_or_stop(1, sizeof *page);
  file_under(&tracker->pages, start, &page->filed);
  page->older = tracker->newest;
  return tracker->newest = page;
}

static void save_first_values(Page *page, int64_t word, uint64_t bits)
{
  if (!page->first_values)
    page->first_values = allocate_or_stop(1, PAGE);
  if (!~bits)
    memcpy(page->first_values + word * WORD, page->filed.address + word * WORD, WORD);
  else
    for (int64_t at = word * WORD; bits; at++, bits >>= 1)
      if (bits & 1)
        page->first_values[at] = page->filed.address[at];
}

static bool covers(const Interval *known, int64_t low, int64_t high)
{
  return known->low <= low && high <= known->high;
}

static void remember(Interval *known, int64_t low, int64_t high)
{
  if (low <= known->high && known->low <= high) {
    known->low = low < known->low ? low : known->low;
    known->high = high > known->high ? high : known->high;
  } else if (high - low > known->high - known->low) {
    known->low = low;
    known->high = high;
  }
}

static void mark_word(Page *page, int64_t word, uint64_t bits, int64_t touch)
{
  if (touch & TOUCH_FORGET) {
    page->exposed[word] &= ~bits;
    page->written[word] &= ~bits;
    page->refreshed[word] &= ~bits;
    page->created[word] &= ~bits;
    page->all_exposed = page->all_written = (Interval){0};
  }
  uint64_t old_state = page->exposed[word] & page->written[word];
  if (touch & TOUCH_READ)
    page->exposed[word] |= bits & ~page->refreshed[word];
  if (touch & TOUCH_WRITE)
    page->written[word] |= bits;
  if (touch & TOUCH_SPOIL)
    page->written[word] |= bits & page->exposed[word];
  if (touch & TOUCH_REFRESH)
    page->refreshed[word] |= bits;
  if (touch & TOUCH_CREATE)
    page->created[word] |= bits;
  uint64_t new_state = page->exposed[word] & page->written[word] & ~old_state;
  if (new_state)
    save_first_values(page, word, new_state);
}

static void mark_page(Page *page, int64_t low, int64_t high, int64_t touch)
{
  uint64_t hidden = 0;
  for (int64_t word = low / WORD; word * WORD < high; word++) {
    uint64_t bits = ~(uint64_t)0;
    if (low > word * WORD)
      bits <<= low - word * WORD;
    if (high < (word + 1) * WORD)
      bits &= ~(uint64_t)0 >> ((word + 1) * WORD - high);
    mark_word(page, word, bits, touch);
    hidden |= bits & ~page->exposed[word];
  }
  if (!hidden)
    remember(&page->all_exposed, low, high);
  if (touch & TOUCH_WRITE)
    remember(&page->all_written, low, high);
}

static void touch_page(Tracker *tracker, char *start, int64_t low, int64_t high, int64_t touch)
{
  if (!tracker->latest || tracker->latest->filed.address != start)
    tracker->latest = find_page(tracker, start);
  Page *page = tracker->latest;
  if (covers(&page->all_exposed, low, high))
    touch &= ~(TOUCH_READ | TOUCH_REFRESH);
  if (covers(&page->all_written, low, high))
    touch &= ~TOUCH_WRITE;
  if (!touch)
    return;
  if (page->step != tracker->step)
    memset(page->refreshed, 0, sizeof page->refreshed);
  page->step = tracker->step;
  mark_page(page, low, high, touch);
}

static void touch_bytes(Tracker *tracker, char *start, int64_t size, int64_t touch)
{
  int64_t low = (int64_t)((uintptr_t)start % PAGE);
  for (start -= low, size += low; size > low; start += PAGE, size -= PAGE, low = 0)
    touch_page(tracker, start, low, size < PAGE ? size : PAGE, touch);
}

void track_touch(Tracker *tracker, char *start, int64_t size, int64_t stride, int64_t count, int64_t touch)
{
  if (count <= 0 || !start)
    return;
  if (tracker->reads_anywhere && (touch & TOUCH_WRITE))
    touch |= TOUCH_READ;
  if (stride < 0) {
    start += stride * (count - 1);
    stride = -stride;
  }
  if (stride <= size) {
    size += stride * (count - 1);
    count = 1;
  }
  if (tracker->acquire)
    tracker->acquire(&tracker->lock);
  for (int64_t i = 0; i < count; i++)
    touch_bytes(tracker, start + i * stride, size, touch);
  if (tracker->acquire)
    pthread_mutex_unlock(&tracker->lock);
}

void share_tracker(Tracker *tracker)
{
  if (!tracker->acquire)
    pthread_mutex_init(&tracker->lock, NULL);
  tracker->acquire = lock_briefly;
}

Tracker *begin_tracking(const ListedBlock *blocks)
{
  Tracker *tracker = allocate_or_stop(1, sizeof *tracker);
  for (const ListedBlock *block = blocks; block; block = block->next) {
    tracker->reads_anywhere |= block->size < 0;
    track_touch(tracker, block->start, block->size, 0, 1, TOUCH_READ | TOUCH_WRITE);
  }
  return tracker;
}

void track_step(Tracker *tracker)
{
  tracker->step++;
}

static uint64_t bits_in_role(const Page *page, int64_t word, Role role)
{
  uint64_t exposed = role == ROLE_OF_OUTPUT ? ~page->exposed[word] : page->exposed[word];
  uint64_t written = role == ROLE_OF_INPUT ? ~page->written[word] : page->written[word];
  return exposed & written & ~page->created[word];
}

/* The first byte from `at` on that has the role, or that lacks it. */
static int64_t find_edge(const Page *page, int64_t at, Role role, bool has_role)
{
  for (; at < PAGE; at += WORD - at % WORD) {
    uint64_t bits = bits_in_role(page, at / WORD, role);
    bits = (has_role ? bits : ~bits) >> at % WORD;
    if (!bits)
      continue;
    for (; !(bits & 1); bits >>= 1)
      at++;
    return at;
  }
  return PAGE;
}

/* Only counts, if the list has no room yet. */
static void list_stretches(const Tracker *tracker, Role role, Stretches *list)
{
  list->count = list->bytes = 0;
  for (const Page *page = tracker->newest; page; page = page->older)
    for (int64_t low = 0, high = 0; (low = find_edge(page, high, role, true)) < PAGE; list->count++) {
      high = find_edge(page, low, role, false);
      if (list->items) {
        list->items[list->count].start = page->filed.address + low;
        list->items[list->count].size = high - low;
      }
      if (list->values)
        memcpy(list->values + list->bytes, (role == ROLE_OF_STATE ? page->first_values : page->filed.address) + low,
               high - low);
      list->bytes += high - low;
    }
}

static int64_t lay_out(const Tracker *tracker, Footprint *footprint)
{
  int64_t size = sizeof *footprint;
  for (Role role = 0; role < ROLES; role++) {
    Stretches list = {0};
    list_stretches(tracker, role, &list);
    int64_t values_at = size + list.count * (int64_t)sizeof(Stretch);
    if (footprint) {
      list.items = (Stretch *)((char *)footprint + size);
      list.values = role == ROLE_OF_OUTPUT ? NULL : (char *)footprint + values_at;
      list_stretches(tracker, role, &list);
      footprint->by_role[role] = list;
    }
    size = values_at + (role == ROLE_OF_OUTPUT ? 0 : (list.bytes + 7) / 8 * 8);
  }
  return size;
}

int64_t footprint_size(Tracker *tracker)
{
  return lay_out(tracker, NULL);
}

void end_tracking(Tracker *tracker, Footprint *footprint)
{
  lay_out(tracker, footprint);
  for (Page *page = tracker->newest, *older; page; page = older) {
    older = page->older;
    free(page->first_values);
    free(page);
  }
  free((void *)tracker->pages.buckets);
  free(tracker);
}
