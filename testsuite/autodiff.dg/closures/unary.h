/* Two callbacks that the tests tell apart by their results. */

typedef int unary(int);

static inline int increment(int x)
{
  return x + 1;
}

static inline int twice(int x)
{
  return x * 2;
}
