/* The trampoline goes at every level, -O0 included, so this runs where the stack cannot be executed. The callee is
   visible outside the unit and keeps its general form too. */
/* { dg-do run } */
/* { dg-additional-options "-Werror=trampolines -Wl,-z,noexecstack" } */
/* { dg-additional-sources "outside.lib.c" } */

#include "check.h"

int count_from_outside(void);

__attribute__((noinline)) int count_matches(const char *text, int (*matches)(char))
{
  int count = 0;
  for (; *text; text++)
    count += matches(*text);
  return count;
}

int main(void)
{
  char low = 'a', high = 'f';
  int in_range(char c)
  {
    return low <= c && c <= high;
  }
  CHECK(count_matches("a bad guess", in_range) == 5);
  high = 'z';
  CHECK(count_matches("a bad guess", in_range) == 9);
  CHECK(count_from_outside() == 2);
}
