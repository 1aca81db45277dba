/* The closure is one of two nested functions, or null, chosen at run time before the call. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

__attribute__((noinline)) static void transform(double *items, int count, double (*change)(double))
{
  for (int i = 0; i < count; i++)
    items[i] = change ? change(items[i]) : 0;
}

__attribute__((noinline)) void adjust(double *items, int count, int mode, double amount)
{
  double shift(double item)
  {
    return item + amount;
  }
  double scale(double item)
  {
    return item * amount;
  }
  double (*change)(double) = NULL;
  if (mode == 1)
    change = shift;
  else if (mode == 2)
    change = scale;
  amount += 1;
  transform(items, count, change);
}

int main(void)
{
  double items[] = {1, 2, 3};
  adjust(items, 3, 1, 1);
  adjust(items, 3, 2, 2);
  adjust(items, 1, 0, 9);
  CHECK(items[0] == 0 && items[1] == 12 && items[2] == 15);
}
