/* Sets of integers: an interval, less at most one value. INT64_MAX also stands for all that is above it. */
#ifndef AUTODIFF_RANGE_H
#define AUTODIFF_RANGE_H

#include "ir/type.h"

/* There is a hole only if it lies strictly between the bounds. */
typedef struct Range {
  int64_t low, high, hole;
} Range;

static inline Range range_between(int64_t low, int64_t high)
{
  return (Range){low, high, INT64_MIN};
}

static inline Range range_at(int64_t value)
{
  return range_between(value, value);
}

static inline bool is_empty(Range range)
{
  return range.low > range.high;
}

static inline bool is_single(Range range)
{
  return range.low == range.high;
}

static inline bool is_zero(Range range)
{
  return range.low == 0 && range.high == 0;
}

static inline bool has_hole(Range range)
{
  return range.hole != INT64_MIN;
}

static inline bool range_has(Range range, int64_t value)
{
  return range.low <= value && value <= range.high && (value != range.hole || !has_hole(range));
}

static inline bool same_range(Range left, Range right)
{
  return left.low == right.low && left.high == right.high && left.hole == right.hole;
}

Range range_of_type(Type type);
Range range_except(int64_t value);
/* Where the answer has two holes, it keeps the first. */
Range intersect(Range left, Range right);
/* Holds both. Clears `is_exact` if it holds more. */
Range unite(Range left, Range right, bool *is_exact);
bool range_within(Range inner, Range outer);
/* Adds to each member. The two extremes stay where they are. */
Range shift_range(Range range, int64_t amount);

#endif
