/* Unknown code is given an object that leads to a second, and so may call or replace the closures in both. */
/* { dg-do run } */
/* { dg-additional-options "-Wl,-z,execstack" } */

#include "check.h"

struct link {
  int (*call)(int);
  struct link *next;
};

static int negate(int x)
{
  return -x;
}

__attribute__((noipa)) static int unknown(struct link *link)
{
  int result = link->next->call(link->call(1));
  link->next->call = negate;
  return result;
}

int main(void)
{
  int k = 5;
  int add(int x)
  {
    return x + k;
  }
  int multiply(int x)
  {
    return x * k;
  }
  struct link second = {multiply, NULL}, first = {add, &second};
  CHECK(unknown(&first) == 30);
  CHECK(second.call(2) == -2);
}
