/* A loop's counter soon becomes a range. One that moves by one still stops at its bound, and not beyond it. */
#include "ownership/walk.h"

static int stride_of(const Walk *walk, const Value *value)
{
  while (defined_by(value, OP_CONVERT))
    value = operand_of(value->definition, 0);
  return defining_block(value) ? walk->plan.strides[value_index(&walk->plan, value)] : 0;
}

void stop_counter(Walk *walk, const Value *condition)
{
  const Instr *test = defined_by(condition, OP_LT) ? condition->definition : defined_by(condition, OP_LE);
  /* The operands of a test in an earlier segment may no longer be live. */
  if (!test || walk->step == walk->segment->steps.items || walk->step[-1].instr != test)
    return;
  for (unsigned side = 0; side < 2; side++) {
    int stride = stride_of(walk, operand_of(test, side));
    if (!stride)
      continue;
    Id counter = term_of(walk, operand_of(test, side));
    Range range = range_of(walk->state, counter), bound = range_of(walk->state, term_of(walk, operand_of(test, !side)));
    int64_t first = stride > 0 ? range.low : range.high;
    if (is_single(bound) && (first == bound.low || first == shift_range(bound, stride).low))
      refine(walk->state, counter, range_at(first));
  }
}

bool has_reached_bound(Walk *walk, const Instr *test)
{
  for (unsigned side = 0; side < 2; side++) {
    int stride = stride_of(walk, operand_of(test, side));
    if (!stride)
      continue;
    Id lesser = term_of(walk, operand_of(test, stride > 0 ? side : !side));
    Id greater = term_of(walk, operand_of(test, stride > 0 ? !side : side));
    for_each_term (id, walk->state) {
      const Term *term = term_at(walk, id);
      if (term->op == OP_LT && term->left == lesser && term->right == greater && is_zero(term->range))
        return true;
    }
  }
  return false;
}
