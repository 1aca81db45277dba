/* A nested function with two captures, passed to a callee that is not inlined. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static long sum_over(long (*term)(int), int count)
{
  long total = 0;
  for (int i = 0; i < count; i++)
    total += term(i);
  return total;
}

__attribute__((noinline)) long sum_of_line(long slope, long offset, int count)
{
  long line(int i)
  {
    return slope * i + offset;
  }
  return sum_over(line, count);
}

int main(void)
{
  CHECK(sum_of_line(3, 2, 10) == 155);
  CHECK(sum_of_line(-1, 7, 4) == 22);
  CHECK(sum_of_line(5, 5, 0) == 0);
}
