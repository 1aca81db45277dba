/* Statics that are scratch, constants or statistics draw no warning. */
/* { dg-do compile } */

#include <math.h>
#include <string.h>

#define DIFFERENTIABLE __attribute__((differentiable))

DIFFERENTIABLE double scratch(const double *x, int n)
{
  static double squares[100];
  for (int i = 0; i < n; i++)
    squares[i] = x[i] * x[i];
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += squares[n - 1 - i] * x[i];
  return sum;
}

DIFFERENTIABLE double triangular(const double *x, int n)
{
  static double solved[100];
  for (int i = 0; i < n; i++) {
    double rest = x[i];
    for (int j = 0; j < i; j++)
      rest -= solved[j];
    solved[i] = rest * rest;
  }
  return solved[n - 1];
}

DIFFERENTIABLE double previous_iteration(const double *x, int n)
{
  static double previous;
  double sum = 0;
  for (int i = 0; i < n; i++) {
    if (i > 0)
      sum += previous * x[i];
    previous = x[i];
  }
  return sum;
}

DIFFERENTIABLE double either_side(double x, double y)
{
  static double chosen;
  if (x > 0 && y > 0)
    chosen = x * y;
  else
    chosen = 0;
  return sin(chosen);
}

DIFFERENTIABLE double same_condition_twice(double x, int is_wanted)
{
  static double extra;
  if (is_wanted)
    extra = exp(x);
  double y = sin(x);
  if (is_wanted)
    y += extra;
  return y;
}

DIFFERENTIABLE double statistics(double x)
{
  static long calls;
  static double total, largest;
  calls++;
  total += x;
  if (x > largest)
    largest = x;
  return x * x;
}

DIFFERENTIABLE double constants_made_once(double x, int k)
{
  static double weights[100];
  static int is_ready;
  if (!is_ready)
    for (int i = 0; i < 100; i++)
      weights[i] = sqrt(i);
  is_ready = 1;
  return x * weights[k];
}

static double memo[50];
static char is_known[50];

static double term(double x, int k)
{
  if (!is_known[k]) {
    memo[k] = k < 2 ? x : term(x, k - 1) * term(x, k - 2);
    is_known[k] = 1;
  }
  return memo[k];
}

DIFFERENTIABLE double memo_of_this_call(double x, int k)
{
  memset(is_known, 0, sizeof is_known);
  return term(x, k);
}

DIFFERENTIABLE double random_sample(const double *x, int n)
{
  static unsigned seed = 1;
  static double kept[100];
  int count = 0;
  for (int i = 0; i < n; i++)
    if ((seed = seed * 1664525 + 1013904223) >> 31)
      kept[count++] = x[i];
  double sum = 0;
  while (count--)
    sum += kept[count];
  return sum;
}

DIFFERENTIABLE double copied(const double *x, int n)
{
  static double copy[100];
  memcpy(copy, x, n * sizeof *x);
  return copy[0] * copy[n - 1];
}

static double stack[64];
static int top;

static void push(double value)
{
  if (top < 64)
    stack[top++] = value;
}

DIFFERENTIABLE double checked_stack(double x)
{
  push(x);
  push(x * x);
  top -= 2;
  return stack[top] * stack[top + 1];
}

static double key, value;
static int is_valid;

static double cached_exp(double t)
{
  if (!is_valid || t != key) {
    is_valid = 1;
    key = t;
    value = exp(t);
  }
  return value;
}

DIFFERENTIABLE double reset_on_entry(double x)
{
  is_valid = 0;
  return cached_exp(x) * cached_exp(x);
}

static double early_exp(double t)
{
  if (t == key)
    return value;
  key = t;
  return value = exp(t);
}

DIFFERENTIABLE double key_reset_on_entry(const double *x, int n)
{
  key = NAN;
  double sum = 0;
  for (int i = 0; i < n; i++)
    sum += early_exp(x[i]);
  return sum;
}

DIFFERENTIABLE double buffers_in_turn(double x)
{
  static double buffers[4][3];
  static int turn;
  double *buffer = buffers[turn++ & 3];
  for (int i = 0; i < 3; i++)
    buffer[i] = x * i;
  return buffer[1] * buffer[2];
}
