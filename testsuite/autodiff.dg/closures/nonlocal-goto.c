/* The nested function leaves a recursive callee by a nonlocal goto, after writing its captures. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

static int finished;

static void each_in_range(int low, int high, void (*visit)(int))
{
  if (low >= high)
    return;
  int middle = (low + high) / 2;
  each_in_range(low, middle, visit);
  visit(middle);
  each_in_range(middle + 1, high, visit);
  finished++;
}

__attribute__((noinline)) int first_square_above(int limit, int *visits)
{
  __label__ found;
  int answer = -1, count = 0;
  void visit(int i)
  {
    count++;
    if (i * i > limit) {
      answer = i;
      goto found;
    }
  }
  each_in_range(0, 15, visit);
  count = -count;
found:
  *visits = count;
  return answer;
}

int main(void)
{
  int visits;
  CHECK(first_square_above(50, &visits) == 8);
  CHECK(visits == 9 && finished == 7);
  CHECK(first_square_above(500, &visits) == -1);
  CHECK(visits == -15 && finished == 22);
}
