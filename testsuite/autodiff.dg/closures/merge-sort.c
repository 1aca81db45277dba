/* A recursive callee, with a comparator that reads one capture and counts in another. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include <string.h>
#include "check.h"

static void merge_sort(int *items, int *spare, int count, int (*before)(int, int))
{
  if (count < 2)
    return;
  int half = count / 2, left = 0, right = half;
  merge_sort(items, spare, half, before);
  merge_sort(items + half, spare, count - half, before);
  for (int out = 0; out < count; out++)
    if (left == half || (right < count && before(items[right], items[left])))
      spare[out] = items[right++];
    else
      spare[out] = items[left++];
  memcpy(items, spare, count * sizeof *items);
}

__attribute__((noinline)) int order_by_key(int *order, const double *keys, int count)
{
  int spare[count], comparisons = 0;
  int before(int a, int b)
  {
    comparisons++;
    return keys[a] < keys[b];
  }
  for (int i = 0; i < count; i++)
    order[i] = i;
  merge_sort(order, spare, count, before);
  return comparisons;
}

int main(void)
{
  const double keys[] = {5, 1, 4, 1, 9, 2, 6, 0};
  const int sorted[] = {7, 1, 3, 5, 2, 0, 6, 4};
  int order[8];
  CHECK(order_by_key(order, keys, 8) == 16);
  CHECK(memcmp(order, sorted, sizeof order) == 0);
}
