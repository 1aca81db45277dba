/* What a generated program starts with. Each is compiled three times:

   SUBJECT   with the plugin, as plain C;
   RECORDER  without it, noting the outcome of each decision that depends on a real;
   REPLAYER  without it, in _Float128, taking those outcomes as given.

   So the points of a difference all lie on one smooth piece of the function, even where it tests for equality. */
#define __STDC_WANT_IEC_60559_TYPES_EXT__
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

#ifdef REPLAYER
typedef _Float128 real, long_real;
typedef _Complex _Float128 complex_real;
#define MATH(name) name##f128
#define NAME(seed) replayer##seed
#define DECIDE(outcome) replay_decision(outcome)
#define PROGRAM(seed, size, may_overlap)
#define view wide_view
#else
typedef double real;
typedef long double long_real;
typedef _Complex double complex_real;
#define MATH(name) name
#endif

#ifdef RECORDER
#define NAME(seed) recorder##seed
#define DECIDE(outcome) record_decision(outcome)
#define PROGRAM(seed, size, may_overlap)
#endif

#ifdef SUBJECT
#define NAME(seed) f##seed
#define DECIDE(outcome) (outcome)
#define DIFFERENTIABLE __attribute__((differentiable("a", "b", "x", "y", "z", "s")))
#define ABS fabs
#define MIN fmin
#define MAX fmax

#ifdef SECOND_ORDER
#define SECOND_DERIVATIVES(seed)                                                                                       \
  __attribute__((differentiable)) void forward##seed(double *v, double *d, const int *start, int n, int m)             \
  {                                                                                                                    \
    CALL_TANGENT(f##seed##_tangent, d + start[X]);                                                                     \
  }                                                                                                                    \
  __attribute__((differentiable)) void reverse##seed(double *v, double *d, const int *start, int n, int m)             \
  {                                                                                                                    \
    CALL_ADJOINT(f##seed##_adjoint, &d[A], d + start[X]);                                                              \
  }                                                                                                                    \
  static Second *const seconds##seed[] = {forward##seed##_tangent, forward##seed##_adjoint, reverse##seed##_tangent,   \
                                          reverse##seed##_adjoint};
#else
#define SECOND_DERIVATIVES(seed) static Second *const seconds##seed[1];
#endif

#define PROGRAM(seed, size, may_overlap)                                                                               \
  Primal recorder##seed;                                                                                               \
  WidePrimal replayer##seed;                                                                                           \
  SECOND_DERIVATIVES(seed)                                                                                             \
  __attribute__((constructor)) static void add##seed(void)                                                             \
  {                                                                                                                    \
    add_program((Program){seed, size, may_overlap, f##seed, recorder##seed, replayer##seed, f##seed##_tangent,         \
                          f##seed##_adjoint, seconds##seed});                                                          \
  }
#else
#define DIFFERENTIABLE

/* At a kink, each of these has the mean of the slopes on its two sides. */
static inline real ABS(real x)
{
  return x * DECIDE((x > 0) - (x < 0));
}

static inline real MIN(real x, real y)
{
  int side = DECIDE((x > y) - (x < y));
  return side < 0 ? x : side > 0 ? y : (x + y) / 2;
}

static inline real MAX(real x, real y)
{
  return -MIN(-x, -y);
}
#endif

static inline real SQUARE(real x)
{
  return x * x;
}

static inline int compare_reals(const void *left, const void *right)
{
  real x = *(const real *)left, y = *(const real *)right;
  return DECIDE((x > y) - (x < y));
}

#define COMPLEX(x, y) __builtin_complex((real)(x), (real)(y))

struct pair {
  real head;
  int count;
  real tail[2];
};

struct node {
  struct node *next;
  real value;
};

struct tagged {
  int tag;
  union {
    real number;
    long whole;
    real *pointer;
  } as;
};
