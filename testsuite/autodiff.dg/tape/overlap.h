/* Checks the adjoint of `double f(const double *x, double *y, int n)` against its tangent, with `y` at each distance
   from `x` in one array of ROOM numbers, from far apart to equal, and with each `n` up to a limit. */
#ifndef OVERLAP_H
#define OVERLAP_H

#include "check.h"

enum { ROOM = 120, MIDDLE = 40 };

typedef double Tangent(const double *, const double *, double *, double *, int, double *);
typedef double Adjoint(const double *, double *, double *, double *, int, double);

static inline void check_at(int line, Tangent *tangent, Adjoint *adjoint, int start, int n, int is_weighted)
{
  double first[ROOM], second[ROOM], direction[ROOM], gradient[ROOM], slope, forward = 0, backward = 0;
  for (int i = 0; i < ROOM; i++) {
    first[i] = second[i] = 0.6 + 0.3 * sin(1.7 * i);
    direction[i] = cos(2.3 * i);
    gradient[i] = is_weighted * sin(0.9 * i + 1);
  }
  double value = tangent(first + MIDDLE, direction + MIDDLE, first + start, direction + start, n, &slope);
  for (int i = 0; i < ROOM; i++)
    forward += gradient[i] * direction[i];
  check_near("result", line, adjoint(second + MIDDLE, gradient + MIDDLE, second + start, gradient + start, n, 0.7),
             value, 1e-11);
  for (int i = 0; i < ROOM; i++) {
    check_near("memory", line, second[i], first[i], 1e-11);
    backward += gradient[i] * cos(2.3 * i);
  }
  check_near("adjoint", line, backward, forward + 0.7 * slope, 1e-10);
}

#define CHECK_OVERLAPS(f, most)                                                                                        \
  for (int start_ = 0; start_ <= 2 * MIDDLE; start_++)                                                                 \
    for (int n_ = 0; n_ <= (most); n_++)                                                                               \
      for (int is_weighted_ = 0; is_weighted_ < 2; is_weighted_++)                                                     \
  check_at(__LINE__, f##_tangent, f##_adjoint, start_, n_, is_weighted_)

#endif
