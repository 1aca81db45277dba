/* Operations on sets of integers. */
#include "ownership/range.h"

Range range_of_type(Type type)
{
  const TypeInfo *info = &type_table[type];
  if (type == TY_BOOL)
    return range_between(0, 1);
  if (is_float(type))
    return range_between(INT64_MIN, INT64_MAX);
  if (type == TY_PTR || info->precision >= 64)
    return range_between(type != TY_PTR && info->is_signed ? INT64_MIN : 0, INT64_MAX);
  int64_t size = (int64_t)1 << info->precision;
  return info->is_signed ? range_between(-size / 2, size / 2 - 1) : range_between(0, size - 1);
}

static Range remove_value(Range range, int64_t value)
{
  if (!range_has(range, value))
    return range;
  if (is_single(range))
    return range_between(1, 0);
  if (value == range.low)
    range.low += 1 + (range.hole == value + 1);
  else if (value == range.high)
    range.high -= 1 + (has_hole(range) && range.hole == value - 1);
  else if (!has_hole(range))
    range.hole = value;
  return range.low < range.hole && range.hole < range.high ? range : range_between(range.low, range.high);
}

Range range_except(int64_t value)
{
  return remove_value(range_between(INT64_MIN, INT64_MAX), value);
}

Range intersect(Range left, Range right)
{
  Range both =
      range_between(left.low > right.low ? left.low : right.low, left.high < right.high ? left.high : right.high);
  if (has_hole(left))
    both = remove_value(both, left.hole);
  return has_hole(right) ? remove_value(both, right.hole) : both;
}

Range unite(Range left, Range right, bool *is_exact)
{
  if (right.low < left.low)
    return unite(right, left, is_exact);
  Range either = range_between(left.low, left.high > right.high ? left.high : right.high);
  int64_t missing[3];
  unsigned count = 0;
  if (has_hole(left) && !range_has(right, left.hole))
    missing[count++] = left.hole;
  if (has_hole(right) && right.hole != left.hole && !range_has(left, right.hole))
    missing[count++] = right.hole;
  if (left.high < right.low && left.high + 1 < right.low) {
    missing[count++] = left.high < 0 && right.low > 0 ? 0 : left.high + 1;
    *is_exact &= left.high + 2 == right.low;
  }
  *is_exact &= count < 2;
  for (unsigned i = 0; i < count; i++)
    either = remove_value(either, missing[i]);
  return either;
}

bool range_within(Range inner, Range outer)
{
  return outer.low <= inner.low && inner.high <= outer.high && !(has_hole(outer) && range_has(inner, outer.hole));
}

static int64_t shift_bound(int64_t bound, int64_t amount)
{
  int64_t sum;
  if (bound == INT64_MIN || bound == INT64_MAX)
    return bound;
  return !__builtin_add_overflow(bound, amount, &sum) ? sum : amount < 0 ? INT64_MIN : INT64_MAX;
}

Range shift_range(Range range, int64_t amount)
{
  Range moved = range_between(shift_bound(range.low, amount), shift_bound(range.high, amount));
  return has_hole(range) ? remove_value(moved, shift_bound(range.hole, amount)) : moved;
}
