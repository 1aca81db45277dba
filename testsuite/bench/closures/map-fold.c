/* Two maps and two folds over an array that fits in the cache. */
#include "bench.h"

enum { CAPACITY = 4096, PASSES = 600 };
static unsigned input[CAPACITY], output[CAPACITY];
static volatile int item_count = CAPACITY;

#define MAP(name, VALUE, ...)                                                                                          \
  SEPARATE static void name(unsigned *to, const unsigned *from, int count, __VA_ARGS__)                                \
  {                                                                                                                    \
    for (int i = 0; i < count; i++) {                                                                                  \
      unsigned x = from[i];                                                                                            \
      to[i] = VALUE;                                                                                                   \
    }                                                                                                                  \
  }
#define FOLD(name, VALUE, ...)                                                                                         \
  SEPARATE static unsigned name(const unsigned *from, int count, __VA_ARGS__)                                          \
  {                                                                                                                    \
    unsigned total = 0;                                                                                                \
    for (int i = 0; i < count; i++) {                                                                                  \
      unsigned x = from[i];                                                                                            \
      total = VALUE;                                                                                                   \
    }                                                                                                                  \
    return total;                                                                                                      \
  }

MAP(map_nested, f(x), unsigned (*f)(unsigned))
MAP(map_context, f(x, context), unsigned (*f)(unsigned, void *), void *context)
MAP(map_scale, x *k, unsigned k)
MAP(map_flip, x ^ k, unsigned k)
FOLD(fold_nested, f(total, x), unsigned (*f)(unsigned, unsigned))
FOLD(fold_context, f(total, x, context), unsigned (*f)(unsigned, unsigned, void *), void *context)
FOLD(fold_masked, total + (x & k), unsigned k)
FOLD(fold_above, total + (x > k), unsigned k)

static double nested(void)
{
  double sum = 0;
  for (unsigned k = 1; k <= PASSES; k++) {
    unsigned scale(unsigned x)
    {
      return x * k;
    }
    unsigned flip(unsigned x)
    {
      return x ^ k;
    }
    unsigned masked(unsigned total, unsigned x)
    {
      return total + (x & k);
    }
    unsigned above(unsigned total, unsigned x)
    {
      return total + (x > k);
    }
    map_nested(output, input, item_count, scale);
    sum += fold_nested(output, item_count, masked);
    map_nested(output, input, item_count, flip);
    sum += fold_nested(output, item_count, above);
  }
  return sum;
}

static unsigned scale(unsigned x, void *k)
{
  return x * *(unsigned *)k;
}
static unsigned flip(unsigned x, void *k)
{
  return x ^ *(unsigned *)k;
}
static unsigned masked(unsigned total, unsigned x, void *k)
{
  return total + (x & *(unsigned *)k);
}
static unsigned above(unsigned total, unsigned x, void *k)
{
  return total + (x > *(unsigned *)k);
}

static double context(void)
{
  double sum = 0;
  for (unsigned k = 1; k <= PASSES; k++) {
    map_context(output, input, item_count, scale, &k);
    sum += fold_context(output, item_count, masked, &k);
    map_context(output, input, item_count, flip, &k);
    sum += fold_context(output, item_count, above, &k);
  }
  return sum;
}

static double by_hand(void)
{
  double sum = 0;
  for (unsigned k = 1; k <= PASSES; k++) {
    map_scale(output, input, item_count, k);
    sum += fold_masked(output, item_count, k);
    map_flip(output, input, item_count, k);
    sum += fold_above(output, item_count, k);
  }
  return sum;
}

int main(void)
{
  for (int i = 0; i < CAPACITY; i++)
    input[i] = next_random() % 1000;
  return compare("map and fold", nested, context, by_hand);
}
