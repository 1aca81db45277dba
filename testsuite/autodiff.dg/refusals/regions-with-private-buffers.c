/* A region ends at the last call that can get at its buffer, though unknown code and other regions follow. */
/* { dg-do run } */

#include <setjmp.h>

#include "check.h"

static jmp_buf bad_digit, odd;
static void (*volatile observer)(double);
static double observed;
static const char *spec;

static int digit(jmp_buf *escape, char c)
{
  if (c < '0' || c > '9')
    longjmp(*escape, 1);
  return c - '0';
}

static int is_odd(int i)
{
  if (setjmp(odd))
    return 1;
  if (i & 1)
    longjmp(odd, 1);
  return 0;
}

__attribute__((differentiable)) double alternating(const double *x)
{
  volatile int degree = 2;
  if (!setjmp(bad_digit))
    degree = digit(&bad_digit, spec[0]);
  double value = 1;
  for (int i = 0; i < 4; i++)
    value = is_odd(i) ? value * x[0] : value + pow(x[1], degree);
  return value;
}

__attribute__((differentiable)) double reported(const double *x)
{
  jmp_buf escape;
  volatile int degree = 2;
  if (!setjmp(escape))
    degree = digit(&escape, spec[0]);
  double value = pow(x[0], degree);
  observer(value);
  return (degree > 2 ? sin : cos)(value)*x[1];
}

static void observe(double value)
{
  observed = value;
}

int main(void)
{
  double x[] = {1.5, -0.7};
  observer = observe;
  for (int i = 0; i < 2; i++) {
    spec = i ? "?" : "3";
    CHECK_GRADIENT(alternating, x);
    CHECK_GRADIENT(reported, x);
  }
  CHECK(observed > 0);
  return 0;
}
