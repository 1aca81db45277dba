/* A variable-length array of structs that each end in an array. */
/* { dg-do run } */
/* { dg-final { check-all-direct } } */

#include "check.h"

typedef int unary(int);
static volatile int one = 1;

struct r {
  unary *a;
  long n[4];
};
int main(void)
{
  int k = one;
  int n(int x)
  {
    return k + x;
  }
  struct r t[2 * one];
  for (int i = 0; i < 2; i++)
    t[i] = (struct r){n, {0}};
  CHECK(t[one].a(1) == 2);
}
