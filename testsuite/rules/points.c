/* The points at which rules are checked. All functions get the same ones, so that a new rule needs none of its own.
   Each input takes every value in turn, with both signs; the more inputs a function has, the fewer values each gets. */
#include "rules.h"

#include <math.h>

typedef struct Candidate {
  unsigned most_inputs; /* of the functions that get it */
  long double value;
} Candidate;

static long double rounded(Type type, long double value)
{
  return type == TY_F32 ? (float)value : type == TY_F64 ? (double)value : value;
}

static NumberList real_values(Arena *arena, const Subject *subject)
{
  const TypeInfo *type = &type_table[subject->type];
  long double epsilon = ldexpl(1, 1 - (int)type->precision), edge = subject->max_exponent * logl(2);
  int huge = subject->max_exponent * 2 / 3; /* its square is out of range */
  /* clang-format off */
  const Candidate candidates[] = {
      {4, 0},
      /* Ordinary points, with whole numbers and a tie for rounding. */
      {4, 0.7L}, {2, 1}, {2, 2.5L}, {2, 3}, {1, 0.01L}, {1, 0.3L}, {1, 0.5L}, {1, 1.3L}, {1, 2}, {1, 4.2L}, {1, 7.3L},
      /* Beside branch points and poles. */
      {2, 1 + epsilon}, {1, 1 - epsilon}, {1, 1 - 1e-4L}, {1, 1 + 1e-4L}, {1, 3 + 4 * epsilon}, {1, acosl(0)},
      {1, acosl(-1)},
      /* Where a function has levelled off, and its result has lost the digits of its slope. */
      {2, 30}, {1, 9.1L}, {1, 19.6L}, {1, 40}, {1, 300.5L},
      /* Just short of where exp overflows. */
      {1, edge - 0.1L},
      /* Tiny and huge. */
      {4, ldexpl(1.3L, -huge)}, {4, ldexpl(1.1L, huge)}, {1, epsilon}, {1, 1e-5L}, {1, 1e5L}, {1, 3e18L},
      {1, ldexpl(1.7L, 3 - subject->max_exponent)}, {1, ldexpl(1.7L, subject->max_exponent - 1)},
  };
  /* clang-format on */
  NumberList values = {0};
  for (const Candidate *at = candidates; at != candidates + countof(candidates); at++) {
    if (at->most_inputs < subject->input_count)
      continue;
    list_push(arena, values, rounded(subject->type, at->value));
    if (subject->input_count <= 2 || at->value == 0.7L)
      list_push(arena, values, -list_last(values));
  }
  return values;
}

NumberList values_of(Arena *arena, const Subject *subject, unsigned input)
{
  static long double integers[] = {0, 1, -1, 2, 3, -4, 40};
  if (subject->inputs[input] == 'i' || subject->inputs[input] == 'l')
    return (NumberList){integers, countof(integers), 0};
  return real_values(arena, subject);
}
