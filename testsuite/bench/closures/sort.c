/* Merge sort of indices by a captured key array, up and then down. */
#include <string.h>
#include "bench.h"

enum { COUNT = 100000 };
static int order[COUNT], spare[COUNT];
static double *all_keys;

#define LIST(...) __VA_ARGS__
#define SORT(name, PARAMETERS, ARGUMENTS, BEFORE)                                                                      \
  SEPARATE static void name(int *items, int count, PARAMETERS)                                                         \
  {                                                                                                                    \
    if (count < 2)                                                                                                     \
      return;                                                                                                          \
    int half = count / 2, left = 0, right = half, out = 0;                                                             \
    name(items, half, ARGUMENTS);                                                                                      \
    name(items + half, count - half, ARGUMENTS);                                                                       \
    while (left < half && right < count) {                                                                             \
      int a = items[right], b = items[left], first = BEFORE;                                                           \
      spare[out++] = first ? a : b;                                                                                    \
      right += first;                                                                                                  \
      left += !first;                                                                                                  \
    }                                                                                                                  \
    while (left < half)                                                                                                \
      spare[out++] = items[left++];                                                                                    \
    memcpy(items, spare, out * sizeof *items);                                                                         \
  }

SORT(sort_nested, int (*before)(int, int), before, before(a, b))
SORT(sort_context, LIST(int (*before)(int, int, void *), void *context), LIST(before, context), before(a, b, context))
SORT(sort_up, const double *keys, keys, keys[a] < keys[b])
SORT(sort_down, const double *keys, keys, keys[a] > keys[b])

static int *fresh(void)
{
  for (int i = 0; i < COUNT; i++)
    order[i] = i;
  return order;
}

static double nested(void)
{
  const double *keys = all_keys;
  int up(int a, int b)
  {
    return keys[a] < keys[b];
  }
  int down(int a, int b)
  {
    return keys[a] > keys[b];
  }
  sort_nested(fresh(), COUNT, up);
  int third = order[COUNT / 3];
  sort_nested(fresh(), COUNT, down);
  return third + 0.5 * order[COUNT / 3];
}

static int up(int a, int b, void *keys)
{
  return ((double *)keys)[a] < ((double *)keys)[b];
}
static int down(int a, int b, void *keys)
{
  return ((double *)keys)[a] > ((double *)keys)[b];
}

static double context(void)
{
  sort_context(fresh(), COUNT, up, all_keys);
  int third = order[COUNT / 3];
  sort_context(fresh(), COUNT, down, all_keys);
  return third + 0.5 * order[COUNT / 3];
}

static double by_hand(void)
{
  sort_up(fresh(), COUNT, all_keys);
  int third = order[COUNT / 3];
  sort_down(fresh(), COUNT, all_keys);
  return third + 0.5 * order[COUNT / 3];
}

int main(void)
{
  all_keys = malloc(COUNT * sizeof *all_keys);
  for (int i = 0; i < COUNT; i++)
    all_keys[i] = next_random();
  return compare("sort", nested, context, by_hand);
}
