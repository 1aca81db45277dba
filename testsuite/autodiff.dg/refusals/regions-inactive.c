/* Coroutine-like regions that hold no active value, in functions that go on to compute with some. */
/* { dg-do run } */
/* { dg-additional-runs "lto debug" } */

#include <setjmp.h>
#include <ucontext.h>
#include <unistd.h>

#include "check.h"

static jmp_buf bad_digit;

static int digit(char c)
{
  if (c < '0' || c > '9')
    longjmp(bad_digit, 7);
  return c - '0';
}

static const char *spec;

__attribute__((differentiable)) double parsed_first(const double *x)
{
  volatile int degree;
  if (setjmp(bad_digit))
    degree = 2;
  else
    degree = digit(spec[0]);
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += pow(x[i], degree);
  return sum;
}

/* The handler returns, and nothing after the last call of `digit` can reach it. */
__attribute__((differentiable)) double guarded(const double *x)
{
  double sum = 0;
  int i = 0;
  if (setjmp(bad_digit) == 7)
    return -x[0];
  int n = digit(spec[0]);
  for (; i < n; i++) {
    sum += sin(x[i % 3] * i);
    if (sum > 1e9)
      abort();
    printf("%s", "");
  }
  return sum;
}

__attribute__((differentiable)) double scalar_input(double x)
{
  if (setjmp(bad_digit))
    return x;
  int degree = digit(spec[0]);
  return pow(x, degree);
}

__attribute__((differentiable)) double retried(const double *x)
{
  sigjmp_buf again;
  volatile int tries = 0;
  volatile double constant = 1;
  sigsetjmp(again, 1);
  constant *= 1.5;
  if (++tries < 3)
    siglongjmp(again, 1);
  return constant * pow(x[0], tries) * x[1];
}

/* A branch on an input carries no derivative. */
__attribute__((differentiable)) double checked_input(const double *x)
{
  jmp_buf negative;
  volatile int sign = 1;
  if (_setjmp(negative))
    sign = -1;
  else if (x[1] < 0)
    _longjmp(negative, 1);
  return sign * x[0] * x[1];
}

static int wants_handler;

/* The region has two ways in, and two buffers. */
__attribute__((differentiable)) double optional(const double *x)
{
  jmp_buf outer;
  volatile int count = 1;
  if (wants_handler) {
    if (setjmp(outer))
      return count * x[2] * x[2];
    if (setjmp(bad_digit)) {
      count += 10;
      longjmp(outer, 1);
    }
  }
  count += digit(wants_handler ? spec[0] : '4');
  return count * x[0] * x[1];
}

static void *found[5];
static int divisor;

__attribute__((noinline)) static void search(int n)
{
  for (divisor = 2; divisor < n; divisor++)
    if (n % divisor == 0)
      __builtin_longjmp(found, 1);
}

__attribute__((differentiable)) double builtin(const double *x)
{
  int n = 30;
  if (__builtin_setjmp(found) == 0) {
    n += 5;
    search(n);
  }
  return x[0] * sin(divisor * x[1]) * n;
}

static ucontext_t consumer, generator;
static int yielded;

static void count_down(void)
{
  for (yielded = 2; yielded >= 0; yielded--)
    swapcontext(&generator, &consumer);
}

__attribute__((differentiable)) double generated(const double *x)
{
  char stack[1 << 16];
  int order[3], count = 0;
  getcontext(&generator);
  generator.uc_stack.ss_sp = stack;
  generator.uc_stack.ss_size = sizeof stack;
  generator.uc_link = &consumer;
  makecontext(&generator, count_down, 0);
  while (swapcontext(&consumer, &generator) == 0 && yielded >= 0)
    order[count++] = yielded;
  double value = 1;
  for (int i = 0; i < count; i++)
    value = sin(value * x[order[i]]);
  return value;
}

__attribute__((differentiable)) double resumed(const double *x)
{
  ucontext_t here;
  volatile int laps = 0;
  getcontext(&here);
  if (++laps < 4)
    setcontext(&here);
  return pow(x[0], laps);
}

__attribute__((differentiable)) double forked(const double *x)
{
  pid_t child = vfork();
  if (child == 0)
    _exit(0);
  return (child > 0) * x[0] * x[1];
}

/* A callee with a region of its own is called while a sum is active. */
static double term(double x, char c)
{
  volatile int degree = 1;
  if (!setjmp(bad_digit))
    degree = digit(c);
  return pow(x, degree);
}

__attribute__((differentiable)) double in_callee(const double *x)
{
  double sum = 0;
  for (int i = 0; i < 3; i++)
    sum += term(x[0] + sum, "3?2"[i]) * 0.1;
  return sum;
}

int main(void)
{
  double x[] = {1.5, -0.7, 0.4};
  for (int i = 0; i < 4; i++) {
    spec = i % 2 ? "?" : "5";
    wants_handler = i / 2;
    CHECK_GRADIENT(parsed_first, x);
    CHECK_GRADIENT(guarded, x);
    CHECK_GRADIENT(optional, x);
    double slope = 0;
    CHECK_CLOSE(scalar_input_adjoint(1.5, &slope, 1), i % 2 ? 1.5 : pow(1.5, 5));
    CHECK_CLOSE(slope, i % 2 ? 1 : 5 * pow(1.5, 4));
  }
  CHECK_GRADIENT(retried, x);
  CHECK_GRADIENT(checked_input, x);
  CHECK_GRADIENT(builtin, x);
  CHECK_GRADIENT(generated, x);
  CHECK_GRADIENT(resumed, x);
  CHECK_GRADIENT(forked, x);
  CHECK_GRADIENT(in_callee, x);
  return 0;
}
