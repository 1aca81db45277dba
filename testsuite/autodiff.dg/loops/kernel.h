/* Checks both derivatives of `double f(const double *x, double *y, int n)` for each n up to MOST, with x apart from y,
   overlapping it at several distances, and constant. Each array has room for a square. Needs -ffp-contract=off. */
#ifndef KERNEL_H
#define KERNEL_H

#include "check.h"

#include <string.h>

#define KERNEL(name) __attribute__((differentiable("x", "y"))) double name(const double *x, double *y, int n)
#define CHECK_KERNEL(name) check_kernel(&(Kernel){#name, name, name##_tangent, name##_adjoint})

enum { MOST = 37, ROOM = (MOST + 2) * (MOST + 2), Y_START = 16, LENGTH = Y_START + 2 * ROOM, APART = ROOM };

typedef struct Kernel {
  const char *name;
  double (*primal)(const double *, double *, int);
  double (*tangent)(const double *, const double *, double *, double *, int, double *);
  double (*adjoint)(const double *, double *, double *, double *, int, double);
} Kernel;

typedef struct Memory {
  double at[LENGTH];
} Memory;

static Memory inputs, weights;

static double weigh(const Memory *a, const Memory *b)
{
  double sum = 0;
  for (int i = 0; i < LENGTH; i++)
    sum += a->at[i] * b->at[i];
  return sum;
}

static double weighted_outputs(const Kernel *kernel, const Memory *direction, double step, int n, int distance)
{
  Memory memory;
  for (int i = 0; i < LENGTH; i++)
    memory.at[i] = inputs.at[i] + step * direction->at[i];
  double result = kernel->primal(memory.at + Y_START + distance, memory.at + Y_START, n);
  return 2 * result + weigh(&memory, &weights);
}

static void check_point(const Kernel *kernel, int n, int distance, int is_constant)
{
  int x = Y_START + distance, y = Y_START;
  Memory wanted = inputs, memory = inputs, direction, gradient = weights;
  for (int i = 0; i < LENGTH; i++)
    direction.at[i] = is_constant && i >= x ? 0 : weights.at[LENGTH - 1 - i];
  Memory slopes = direction;
  double value = kernel->primal(wanted.at + x, wanted.at + y, n), slope, step = 1e-7;

  int is_same = kernel->tangent(memory.at + x, is_constant ? NULL : slopes.at + x, memory.at + y, slopes.at + y, n,
                                &slope) == value;
  is_same &= memcmp(&memory, &wanted, sizeof memory) == 0; /* NOLINT(bugprone-suspicious-memory-comparison) */
  memory = inputs;
  is_same &= kernel->adjoint(memory.at + x, is_constant ? NULL : gradient.at + x, memory.at + y, gradient.at + y, n,
                             2) == value;
  is_same &= memcmp(&memory, &wanted, sizeof memory) == 0; /* NOLINT(bugprone-suspicious-memory-comparison) */

  char what[100];
  snprintf(what, sizeof what, "%s, with n = %d and x %d past y%s,", kernel->name, n, distance,
           is_constant ? " and constant" : "");
  double forward = 2 * slope + weigh(&slopes, &weights);
  double rise = weighted_outputs(kernel, &direction, step, n, distance) -
                weighted_outputs(kernel, &direction, -step, n, distance);
  check_near(what, __LINE__, is_same, 1, 0);
  check_near(what, __LINE__, forward, rise / (2 * step), 1e-5);
  check_near(what, __LINE__, weigh(&gradient, &direction), forward, 1e-11);
}

static void check_kernel(const Kernel *kernel)
{
  static const int distances[] = {APART, 0, 1, -1, 2, -3, 7, -8, 9, MOST, 3 * MOST};
  for (int i = 0; i < LENGTH; i++) {
    inputs.at[i] = 0.5 * sin(i * 1.1 * i);
    weights.at[i] = cos(i * 0.7 * i);
  }
  for (int n = 0; n <= MOST; n++) {
    for (unsigned i = 0; i < sizeof distances / sizeof *distances; i++)
      check_point(kernel, n, distances[i], 0);
    check_point(kernel, n, APART, 1);
  }
}

#endif
