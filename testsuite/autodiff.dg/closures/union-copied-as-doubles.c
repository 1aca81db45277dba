/* A closure in a union is copied through the array of doubles that overlaps it. */
/* { dg-do run } */

#include "check.h"
#include "unary.h"

union u {
  struct {
    long k;
    unary *f;
  } s;
  double d[2];
};
int main(void)
{
  union u a = {{1, increment}}, b = {{1, twice}};
  for (int i = 0; i < 2; i++)
    a.d[i] = b.d[i];
  CHECK(a.s.f(5) == 10);
}
