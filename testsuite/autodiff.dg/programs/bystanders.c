/* A logger with variable arguments, a clock, a generator and a test of the sign bit all carry no derivative. */
/* { dg-do run } */

#include <stdarg.h>
#include <stdint.h>
#include <string.h>
#include <time.h>
#include "check.h"

double gain = 3;
static size_t logged;

static void note(const char *format, ...)
{
  char line[80];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  logged += strlen(line) > 0;
}

static int is_negative(double number)
{
  uint64_t bits;
  memcpy(&bits, &number, sizeof bits);
  return (int)(bits >> 63);
}

struct walker {
  unsigned seed;
  struct timespec moved_at;
  double position;
};

__attribute__((differentiable)) double walk(const double *x)
{
  struct walker walker = {.seed = 1, .position = x[0]};
  for (int i = 0; i < 9; i++) {
    clock_gettime(CLOCK_MONOTONIC, &walker.moved_at);
    walker.position += rand_r(&walker.seed) % 3 * x[1] * sin(walker.position) * (1 - 2 * is_negative(x[1]));
    note("step %d: %g", i, walker.position);
  }
  return walker.position * gain;
}

int main(void)
{
  double x[] = {1.5, -0.2}, gradient[2] = {0};
  walk_adjoint(x, gradient, 1);
  CHECK(logged == 9);
  CHECK_GRADIENT(walk, x);
  return 0;
}
