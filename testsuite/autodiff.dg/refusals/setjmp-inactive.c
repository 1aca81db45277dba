/* A callee uses setjmp and longjmp on integers only, so nothing is refused. */
/* { dg-do run } */

#include <setjmp.h>
#include "check.h"

static jmp_buf bad_digit;

static int digit(char c)
{
  if (c < '0' || c > '9')
    longjmp(bad_digit, 1);
  return c - '0';
}

static int parse_degree(const char *text)
{
  if (setjmp(bad_digit))
    return 2;
  return digit(text[0]);
}

__attribute__((differentiable)) double monomial(const double *x)
{
  int first = parse_degree("3"), second = parse_degree("?");
  return pow(x[0], first) * pow(x[1], second);
}

int main(void)
{
  double x[] = {1.5, 0.7};
  CHECK_GRADIENT(monomial, x);
  return 0;
}
