/* Checks for the tests that run. A failed check prints what differs and exits with 1. */
#ifndef CHECK_H
#define CHECK_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void check_near(const char *what, int line, long double got, long double want, double tolerance)
{
  if (got == want || (isfinite(want) && fabsl(got - want) <= tolerance * (1 + fabsl(want))))
    return;
  printf("error: line %d: %s is %.21Lg, expected %.21Lg\n", line, what, got, want);
  exit(1);
}

#define CHECK(condition) check_near(#condition, __LINE__, !!(condition), 1, 0)
#define CHECK_NEAR(got, want, tolerance) check_near(#got, __LINE__, got, want, tolerance)
#define CHECK_CLOSE(got, want) CHECK_NEAR(got, want, 1e-12)

/* The slope of an expression in a variable of type double, by a fourth-order central difference. */
#define SLOPE(expression, variable)                                                                                    \
  __extension__({                                                                                                      \
    const double weight_[] = {1, -8, 0, 8, -1}, at_ = (variable), step_ = 1e-4;                                        \
    double sum_ = 0;                                                                                                   \
    for (int k_ = 0; k_ < 5; k_++) {                                                                                   \
      (variable) = at_ + (k_ - 2) * step_;                                                                             \
      sum_ += weight_[k_] * (expression) / (12 * step_);                                                               \
    }                                                                                                                  \
    (variable) = at_;                                                                                                  \
    sum_;                                                                                                              \
  })

#define CHECK_SLOPE(got, expression, variable) check_near(#got, __LINE__, got, SLOPE(expression, variable), 1e-7)

/* For `double f(const double *x)` and an array `x`: both modes against differences, the modes against each other, and
   the gradient added to the shadow rather than stored. */
#define CHECK_GRADIENT(f, x)                                                                                           \
  do {                                                                                                                 \
    enum { count_ = sizeof(x) / sizeof *(x) };                                                                         \
    double gradient_[count_], direction_[count_] = {0}, value_ = f(x);                                                 \
    for (int i_ = 0; i_ < count_; i_++)                                                                                \
      gradient_[i_] = 1;                                                                                               \
    check_near("adjoint's result", __LINE__, f##_adjoint(x, gradient_, 2), value_, 1e-12);                             \
    for (int i_ = 0; i_ < count_; i_++) {                                                                              \
      double tangent_;                                                                                                 \
      direction_[i_] = 1;                                                                                              \
      check_near("tangent's result", __LINE__, f##_tangent(x, direction_, &tangent_), value_, 1e-12);                  \
      direction_[i_] = 0;                                                                                              \
      check_near("tangent", __LINE__, tangent_, SLOPE(f(x), (x)[i_]), 1e-7);                                           \
      check_near("adjoint", __LINE__, (gradient_[i_] - 1) / 2, tangent_, 1e-10);                                       \
    }                                                                                                                  \
  } while (0)

#endif
