/* Arithmetic on terms, and what a test tells of them.

   One operation on the same operands gives the same term, so a condition that is computed twice is decided once.
   Comparisons are all `eq` or `lt`, perhaps under `not`. Only small numbers are added exactly, so that a loop's counter
   soon becomes a range. */
#include "ownership/state.h"

enum { DEPTH_LIMIT = 8, SMALL = 2, FEW = 16 };

static const Range unsure = {0, 1, INT64_MIN};

static Range decide_equal(Range left, Range right)
{
  if (is_single(left) && same_range(left, right))
    return range_at(1);
  return is_empty(intersect(left, right)) ? range_at(0) : unsure;
}

static Range decide_less(Range left, Range right)
{
  return left.high < right.low ? range_at(1) : left.low >= right.high ? range_at(0) : unsure;
}

static bool keeps_zero_apart(const State *state, const Term *conversion)
{
  return type_size(conversion->type) >= type_size(state->terms[conversion->left].type);
}

static Range range_of_conversion(const State *state, const Term *term, Range operand)
{
  Range all = range_of_type(term->type);
  if (range_within(operand, all))
    return operand;
  /* A small negative status is not zero in any type. */
  bool is_small = operand.low > INT8_MIN && operand.high < INT8_MAX;
  return !range_has(operand, 0) && (is_small || keeps_zero_apart(state, term)) ? intersect(all, range_except(0)) : all;
}

/* Uses each value of a small range, and what is known of other masks of the same term. */
static Range range_of_mask(const State *state, const Term *term, Range left, Range mask)
{
  Range range = range_between(0, mask.high);
  if (!is_single(mask))
    return range;
  if (left.low >= 0 && left.high - left.low < FEW) {
    bool is_exact = true;
    range = range_at(left.low & mask.low);
    for (int64_t value = left.high; value > left.low; value--)
      range = range_has(left, value) ? unite(range, range_at(value & mask.low), &is_exact) : range;
    return range;
  }
  for_each_term (id, state) {
    const Term *other = &state->terms[id], *bits = &state->terms[other->right];
    if (other->op != OP_AND || other->left != term->left || !is_single(bits->range) || bits->range.low == mask.low)
      continue;
    if (is_zero(other->range) && !(mask.low & ~bits->range.low))
      return range_at(0);
    if (!range_has(other->range, 0) && !(bits->range.low & ~mask.low))
      range.low = mask.low > 0;
  }
  return range;
}

static Range range_of_definition(const State *state, const Term *term)
{
  Range all = range_of_type(term->type);
  if (!is_defined(term) || term->identity || is_float(state->terms[term->left].type) || is_float(term->type))
    return all;
  Range left = range_of(state, term->left), right = range_of(state, term->right);
  switch (term->op) {
  case OP_EQ:
    return decide_equal(left, right);
  case OP_LT:
    return decide_less(left, right);
  case OP_NOT:
    return term->type == TY_BOOL && is_single(left) ? range_at(!left.low) : all;
  case OP_ADD:
    if (!is_single(right) || (all.low == 0 && shift_range(left, right.low).low < 0))
      return all;
    left = intersect(shift_range(left, right.low), all);
    return is_empty(left) ? all : left;
  case OP_NEG:
    return left.low >= 0 && all.low < 0 ? range_between(-left.high, -left.low) : all;
  case OP_AND:
    return right.low >= 0 ? range_of_mask(state, term, left, right) : all;
  case OP_OR:
    if (is_zero(left) || is_zero(right))
      return intersect(all, is_zero(left) ? right : left);
    return range_has(left, 0) && range_has(right, 0) ? all : intersect(all, range_except(0));
  case OP_CONVERT:
    return range_of_conversion(state, term, left);
  case OP_OFFSET:
  case TERM_INDEXED:
    return range_between(1, INT64_MAX);
  default:
    return all;
  }
}

Range range_of(const State *state, Id id)
{
  const Term *term = &state->terms[id];
  if (!is_defined(term))
    return term->range;
  Range both = intersect(term->range, range_of_definition(state, term));
  return is_empty(both) ? term->range : both;
}

bool is_informative(const State *state, Id id)
{
  const Term *term = &state->terms[id];
  return !range_within(range_of_definition(state, term), term->range);
}

bool is_tested(const State *state, Id id)
{
  for_each_term (other, state) {
    const Term *term = &state->terms[other];
    if (term->op < OP_COUNT && (term->left == id || term->right == id) && is_tested(state, other))
      return true;
  }
  return is_informative(state, id);
}

/* Tests. */

static bool refine_equality(State *state, Id left, Id right, bool holds)
{
  Range a = range_of(state, left), b = range_of(state, right);
  if (holds)
    return refine(state, left, b) && refine(state, right, a);
  return (!is_single(b) || refine(state, left, range_except(b.low))) &&
         (!is_single(a) || refine(state, right, range_except(a.low)));
}

/* A bound that only the type gives would tell nothing, and would keep states apart. */
static bool refine_order(State *state, Id lesser, Id greater, int gap)
{
  Range a = range_of(state, lesser), b = range_of(state, greater);
  Range below = shift_range(range_between(INT64_MIN, b.high), -gap);
  Range above = shift_range(range_between(a.low, INT64_MAX), gap);
  return (b.high >= INT32_MAX || refine(state, lesser, below)) && (a.low <= INT32_MIN || refine(state, greater, above));
}

static bool refine_conversion(State *state, const Term *term, Range range)
{
  Range source = range_of_type(state->terms[term->left].type);
  if (!range_has(range, 0))
    return refine(state, term->left, range_except(0));
  return !keeps_zero_apart(state, term) || range.low < 0 || !range_within(range, source) ||
         refine(state, term->left, range);
}

static bool refine_operands(State *state, const Term *term, Range range)
{
  Range right = range_of(state, term->right);
  switch (term->op) {
  case OP_EQ:
    return !is_single(range) || refine_equality(state, term->left, term->right, range.low);
  case OP_LT:
    return !is_single(range) || (range.low ? refine_order(state, term->left, term->right, 1)
                                           : refine_order(state, term->right, term->left, 0));
  case OP_NOT:
    return term->type != TY_BOOL || !is_single(range) || refine(state, term->left, range_at(!range.low));
  case OP_ADD:
    if (!is_single(right) || right.low == INT64_MIN)
      return true;
    /* GCC tests `x >= 3 && x <= 5` as `x - 3u <= 2`. */
    range = shift_range(range, -right.low);
    return (!type_table[term->type].is_signed && (range.low < 0 || range.high >= range_of_type(term->type).high)) ||
           refine(state, term->left, range);
  case OP_NEG:
    return !is_zero(range) && range_has(range, 0) ? true
                                                  : refine(state, term->left, is_zero(range) ? range : range_except(0));
  case OP_AND:
    return range_has(range, 0) ||
           (refine(state, term->left, range_except(0)) && refine(state, term->right, range_except(0)));
  case OP_OR:
    return !is_zero(range) || (refine(state, term->left, range) && refine(state, term->right, range));
  case OP_CONVERT:
    return refine_conversion(state, term, range);
  default:
    return true;
  }
}

bool refine(State *state, Id id, Range range)
{
  Term *term = &state->terms[id];
  Range old = range_of(state, id), narrow = intersect(old, range);
  if (is_empty(narrow))
    return false;
  if (id == NO_TERM || same_range(old, narrow))
    return true;
  term->range = narrow;
  if (!is_defined(term) || term->identity || is_float(state->terms[term->left].type) || is_float(term->type))
    return true;
  return refine_operands(state, term, narrow);
}

static Range known_truth(const State *state, Op op, Id left, Id right)
{
  for_each_term (id, state)
    if (state->terms[id].op == op && state->terms[id].left == left && state->terms[id].right == right)
      return state->terms[id].range;
  return unsure;
}

/* Of less, equal and greater, just one holds. */
static bool has_one_order(const State *state, const Term *less)
{
  Range equal =
      intersect(known_truth(state, OP_EQ, less->left, less->right), known_truth(state, OP_EQ, less->right, less->left));
  Range greater = known_truth(state, OP_LT, less->right, less->left);
  return less->range.low + equal.low + greater.low <= 1 && less->range.high + equal.high + greater.high >= 1;
}

bool is_consistent(const State *state)
{
  for_each_term (id, state) {
    const Term *term = &state->terms[id];
    if (term->op < OP_COUNT && is_empty(intersect(term->range, range_of_definition(state, term))))
      return false;
    if (term->op == OP_LT && !is_float(state->terms[term->left].type) && !has_one_order(state, term))
      return false;
  }
  return true;
}

/* Making terms. */

static bool same_term(const State *state, Id left, Id right)
{
  const Term *a = &state->terms[left], *b = &state->terms[right];
  return left == right || (is_single(a->range) && same_range(a->range, b->range));
}

Id recall_term(State *state, unsigned op, const void *callee, Type type, Id left, Id right)
{
  for_each_term (id, state) {
    const Term *known = &state->terms[id];
    if (known->op == op && known->identity == callee && known->type == type && same_term(state, known->left, left) &&
        same_term(state, known->right, right))
      return id;
  }
  unsigned a = state->terms[left].depth, b = state->terms[right].depth, depth = (a > b ? a : b) + 1;
  Term term = {range_of_type(type), callee, .left = left, .right = right, .op = op, .type = type, .depth = depth};
  bool is_address = op == OP_OFFSET || op == TERM_INDEXED;
  if (depth > DEPTH_LIMIT && !is_address)
    return unknown_term(state, type);
  Range range = range_of_definition(state, &term);
  return is_single(range) ? constant_term(state, range.low) : add_term(state, term);
}

static Id define(State *state, unsigned op, Type type, Id left, Id right)
{
  return recall_term(state, op, NULL, type, left, right);
}

static Id negate(State *state, Id truth)
{
  const Term *term = &state->terms[truth];
  return term->op == OP_NOT && term->type == TY_BOOL ? term->left : define(state, OP_NOT, TY_BOOL, truth, NO_TERM);
}

/* Two addresses in variables compare by their offsets, or else differ. */
static bool compare_addresses(const State *state, Op op, Id left, Id right, bool *holds)
{
  const Term *a = &state->terms[left], *b = &state->terms[right];
  const Term *a_base = a->op == OP_OFFSET ? &state->terms[a->left] : a;
  const Term *b_base = b->op == OP_OFFSET ? &state->terms[b->left] : b;
  int64_t a_offset = a == a_base ? 0 : state->terms[a->right].range.low;
  int64_t b_offset = b == b_base ? 0 : state->terms[b->right].range.low;
  *holds = a_base == b_base && (op == OP_EQ ? a_offset == b_offset : a_offset < b_offset);
  if (a_base == b_base)
    return !is_float(a->type);
  return op == OP_EQ && a->type == TY_PTR &&
         (a_base->is_slot || b_base->is_slot || (is_symbol(a_base) && is_symbol(b_base)));
}

/* A failure's status is only known not to be zero, and callers test it in many ways. */
static void oppose_zero(State *state, Op op, Id truth, Id left, Id right)
{
  const Term *a = &state->terms[left], *b = &state->terms[right];
  if (a->opposes_zero && is_single(b->range))
    refine(state, truth, range_at(op == OP_EQ ? b->range.low != 0 : b->range.low <= 0));
  else if (b->opposes_zero && is_single(a->range))
    refine(state, truth, range_at(a->range.low >= 0));
}

static Id compare(State *state, Op op, Id left, Id right)
{
  bool holds;
  if (compare_addresses(state, op, left, right, &holds))
    return constant_term(state, holds);
  Range a = range_of(state, left), b = range_of(state, right);
  if (op == OP_EQ && state->terms[left].type == TY_BOOL && is_single(b) && range_within(b, unsure))
    return b.low ? left : negate(state, left);
  /* GCC writes `x > 1` as it likes; this is `!(x < 2)`. */
  if (op == OP_LT && is_single(a) && !is_single(b) && a.low < INT64_MAX)
    return negate(state, compare(state, op, right, constant_term(state, a.low + 1)));
  Id truth = define(state, op, TY_BOOL, left, right);
  oppose_zero(state, op, truth, left, right);
  return truth;
}

/* `bound` is all that is left once the operand is out of reach. */
static Id define_sum(State *state, Type type, Id left, int64_t amount, Range bound)
{
  Id id = is_single(range_of(state, left)) || state->terms[left].op == OP_ADD
              ? unknown_term(state, type)
              : define(state, OP_ADD, type, left, constant_term(state, amount));
  if (id != NO_TERM && !is_empty(intersect(state->terms[id].range, bound)))
    state->terms[id].range = intersect(state->terms[id].range, bound);
  return id;
}

static Id add_constant(State *state, Type type, Id left, int64_t amount)
{
  Range old = range_of(state, left), all = range_of_type(type), sum = shift_range(old, amount);
  if (!amount)
    return left;
  if (range_within(sum, intersect(all, range_between(-SMALL, SMALL))))
    return is_single(sum) ? constant_term(state, sum.low) : define_sum(state, type, left, amount, sum);
  Range wide = intersect(all, amount > 0 ? range_between(sum.low, INT64_MAX) : range_between(INT64_MIN, sum.high));
  bool is_bounded =
      !is_empty(wide) && (all.low < 0 || sum.low >= 0) && (amount > 0 ? old.low > INT32_MIN : old.high < INT32_MAX);
  return define_sum(state, type, left, amount, is_bounded ? wide : all);
}

static Id combine_bits(State *state, Op op, Type type, Id left, Id right)
{
  Range a = range_of(state, left), b = range_of(state, right);
  if (is_single(a) && is_single(b) && a.low != INT64_MAX && b.low != INT64_MAX)
    return constant_term(state, op == OP_AND ? a.low & b.low : op == OP_OR ? a.low | b.low : a.low ^ b.low);
  if (is_zero(b))
    return op == OP_AND ? right : left;
  if (is_single(b) && b.low == 1 && range_within(a, unsure) && op != OP_OR)
    return op == OP_AND ? left : compare(state, OP_EQ, left, constant_term(state, 0));
  /* A test of flags, after some were set or cleared. */
  Term inner = state->terms[left];
  Range changed = range_of(state, inner.right);
  if (op == OP_AND && is_single(b) && (inner.op == OP_OR || inner.op == OP_AND) && is_single(changed)) {
    int64_t common = changed.low & b.low;
    if (common == (inner.op == OP_OR ? b.low : 0))
      return constant_term(state, common);
    if (common == (inner.op == OP_OR ? 0 : b.low))
      return combine_bits(state, op, type, inner.left, right);
  }
  return define(state, op, type, left, right);
}

/* A bit-field is read by a shift to the top of a word, and a shift back. */
static Id shift(State *state, Op op, Type type, Id left, Id right)
{
  const Term *inner = &state->terms[left];
  Range value = range_of(state, op == OP_SHR && inner->op == OP_SHL ? inner->left : left), by = range_of(state, right);
  Range up = op == OP_SHL ? by : inner->op == OP_SHL ? range_of(state, inner->right) : range_at(0);
  if (!is_single(value) || !is_single(by) || !is_single(up) || value.low < 0 || value.low == INT64_MAX ||
      (uint64_t)(by.low | up.low) >= 64)
    return define(state, op, type, left, right);
  uint64_t bits = (uint64_t)value.low << up.low, high = range_of_type(type).high;
  if (op == OP_SHR && high == INT64_MAX && !type_table[type].is_signed)
    bits >>= by.low;
  else if (op == OP_SHR)
    bits = bits <= high ? bits >> by.low : high;
  return bits < high ? constant_term(state, (int64_t)bits) : define(state, op, type, left, right);
}

static Id convert(State *state, Type type, Id operand)
{
  const Term *term = &state->terms[operand];
  Range range = range_of(state, operand), all = range_of_type(type);
  if (is_float(type) || is_float(term->type))
    return define(state, OP_CONVERT, type, operand, NO_TERM);
  if (is_single(range) && range.low < 0 && all.low == 0)
    return constant_term(state, all.high == INT64_MAX ? INT64_MAX : range.low & all.high);
  /* The same number is the same term, unless an earlier test was made of a conversion that was not yet exact. */
  bool is_exact = range_within(range, all) && (range.high < INT64_MAX || type_size(type) >= type_size(TY_I64));
  for_each_term (id, state)
    if (state->terms[id].op == OP_CONVERT && state->terms[id].left == operand && state->terms[id].type == type)
      return id;
  return is_exact ? operand : define(state, OP_CONVERT, type, operand, NO_TERM);
}

static Id offset(State *state, Id base, Id bytes)
{
  const Term *inner = &state->terms[base];
  int64_t amount = state->terms[bytes].range.low;
  if (inner->op == OP_OFFSET) {
    amount = (int64_t)((uint64_t)amount + (uint64_t)state->terms[inner->right].range.low);
    base = inner->left;
  }
  return amount ? define(state, OP_OFFSET, TY_PTR, base, constant_term(state, amount)) : base;
}

static Id compute_sum(State *state, Op op, Type type, Id left, Id right)
{
  Range amount = range_of(state, right), all = range_of_type(type);
  if (!is_single(amount) || amount.low == INT64_MIN)
    return define(state, op, type, left, right);
  /* An unsigned type subtracts by adding a large number; all that are beyond INT64_MAX are taken for -1. */
  if (all.low == 0 && amount.low > all.high / 2)
    amount.low = amount.low - all.high - 1;
  return add_constant(state, type, left, op == OP_ADD ? amount.low : -amount.low);
}

Id compute_term(State *state, unsigned op, Type type, Id left, Id right)
{
  if (op < OP_COUNT && (op_table[op].properties & IS_COMMUTATIVE)) {
    bool is_left_known = is_single(range_of(state, left)), is_right_known = is_single(range_of(state, right));
    if (is_left_known && !is_right_known)
      return compute_term(state, op, type, right, left);
    for_each_term (id, state)
      if (op == OP_EQ && state->terms[id].op == op && state->terms[id].left == right && state->terms[id].right == left)
        return id;
  }
  if (is_float(type) && op != OP_CONVERT)
    return define(state, op, type, left, right);
  switch (op) {
  case OP_EQ:
  case OP_LT:
    return compare(state, op, left, right);
  case OP_NE:
    return negate(state, compute_term(state, OP_EQ, type, left, right));
  case OP_LE:
    return negate(state, compare(state, OP_LT, right, left));
  case OP_NOT:
    return type == TY_BOOL ? negate(state, left) : define(state, op, type, left, right);
  case OP_ADD:
  case OP_SUB:
    return compute_sum(state, op, type, left, right);
  case OP_AND:
  case OP_OR:
  case OP_XOR:
    return combine_bits(state, op, type, left, right);
  case OP_SHL:
  case OP_SHR:
    return shift(state, op, type, left, right);
  case OP_CONVERT:
    return convert(state, type, left);
  case OP_OFFSET:
    return offset(state, left, right);
  case OP_MEMBER:
    return left;
  default:
    return define(state, op, type, left, right);
  }
}
