/* Bounds come from replacing each loop's index by its first or last value, innermost first, so a count may depend on
   the indices around it. That is right for every access that runs; no offset of one is taken to wrap. */
#include "loops/ranges.h"

#include "analysis/address.h"
#include "analysis/effects.h"
#include "runtime/runtime.h"

#include <string.h>

enum { MOST_TESTS = 48, TYPICAL_SIZE = 16 };

static void note_later(Prover *prover, Instr *instr)
{
  for_each (result, instr->results)
    map_add(&prover->later, result);
  for_each_owned_block (block, instr)
    for_each (parameter, block->parameters)
      map_add(&prover->later, parameter);
}

Prover begin_prover(Arena *arena, Instr *loop)
{
  Prover prover = {arena, loop, .later.arena = arena};
  for_each_nested (instr, loop->blocks[0])
    note_later(&prover, instr);
  for (Instr *around = loop; around; around = around->parent->owner) {
    note_later(&prover, around);
    for (Instr *instr = around->next; instr; instr = next_nested(instr, around->parent)) {
      note_later(&prover, instr);
      list_push(arena, prover.tail, instr);
    }
  }
  return prover;
}

static bool is_early_polynomial(const Prover *prover, const Polynomial *polynomial)
{
  for (unsigned i = 0; i < polynomial->count; i++)
    for (unsigned j = 0; j < MOST_FACTORS && polynomial->terms[i].factors[j]; j++)
      if (!is_early(prover, polynomial->terms[i].factors[j]))
        return false;
  return true;
}

bool is_early_range(const Prover *prover, const Range *range)
{
  return range->base && is_early(prover, range->base) && is_early_polynomial(prover, &range->low) &&
         is_early_polynomial(prover, &range->high);
}

static Polynomial constant(int64_t number)
{
  return (Polynomial){.terms = {{.coefficient = number}}, .count = number != 0};
}

static bool add_multiple(Polynomial *sum, const Polynomial *polynomial, int64_t factor)
{
  Polynomial scale = constant(factor);
  return add_product(sum, polynomial, &scale);
}

static bool add_constant(Polynomial *sum, int64_t number)
{
  Polynomial one = constant(1);
  return add_multiple(sum, &one, number);
}

bool are_equal(const Polynomial *a, const Polynomial *b)
{
  int64_t difference;
  return a->count == b->count && constant_difference(a, b, &difference) && !difference;
}

bool substitute(Polynomial *polynomial, const Value *index, const Polynomial *value)
{
  Polynomial stride = {0}, squares = {0};
  take_terms(polynomial, index, &stride);
  take_terms(&stride, index, &squares);
  return !squares.count && add_product(polynomial, &stride, value);
}

/* A copy that is spelled out counts its bytes over the size of an element. */
static bool divide_exactly(Polynomial *quotient, const Instr *division)
{
  Polynomial dividend = {0};
  int64_t divisor;
  if (!division || !const_get_int(operand_of(division, 1), &divisor) || divisor <= 0 ||
      !add_value(&dividend, operand_of(division, 0), 1))
    return false;
  for (unsigned i = 0; i < dividend.count; i++) {
    if (dividend.terms[i].coefficient % divisor)
      return false;
    dividend.terms[i].coefficient /= divisor;
  }
  *quotient = dividend;
  return true;
}

bool find_count(Polynomial *count, const Instr *loop)
{
  Value *value = operand_of(loop, 0);
  const Instr *clamp = defined_by(value, OP_MAX);
  value = clamp && const_equals(operand_of(clamp, 1), 0) ? operand_of(clamp, 0) : value;
  *count = (Polynomial){0};
  return divide_exactly(count, defined_by(value, OP_DIV)) || add_value(count, value, 1);
}

static bool find_last_index(Polynomial *last, const Instr *loop)
{
  return find_count(last, loop) && add_constant(last, -1);
}

Range address_range(const Instr *access, unsigned operand)
{
  Range range = {.base = operand_of(access, operand)};
  bool fits = true;
  for (; range.base != root_of(range.base); range.base = operand_of(range.base->definition, 0))
    if (defined_by(range.base, OP_OFFSET))
      fits &= add_value(&range.low, operand_of(range.base->definition, 1), 1);
  range.high = range.low;
  fits &= access->op == OP_FILL || access->op == OP_COPY ? add_value(&range.high, operand_of(access, 2), 1)
                                                         : add_constant(&range.high, access_size(access));
  return fits ? range : (Range){0};
}

/* What the terms that are not constant come to at ordinary sizes. A test of any other sign would seldom hold. */
static double typical_value(const Polynomial *polynomial)
{
  double sum = 0;
  for (unsigned i = 0; i < polynomial->count; i++) {
    const Term *term = &polynomial->terms[i];
    double product = term->factors[0] ? (double)term->coefficient : 0;
    for (unsigned j = 0; j < MOST_FACTORS && term->factors[j]; j++)
      product *= TYPICAL_SIZE;
    sum += product;
  }
  return sum;
}

/* Takes from the polynomial as large a multiple of `fact` as cancels one of its terms. */
static bool cancel_term(Polynomial *polynomial, const Polynomial *fact)
{
  for (unsigned i = 0; i < polynomial->count; i++)
    for (unsigned j = 0; j < fact->count; j++) {
      const Term *term = &polynomial->terms[i], *other = &fact->terms[j];
      if (term->factors[0] && term->coefficient > 0 && other->coefficient == 1 &&
          memcmp((void *)term->factors, (void *)other->factors, sizeof term->factors) == 0)
        return add_multiple(polynomial, fact, -term->coefficient);
    }
  return false;
}

/* The counts of the loops around an instruction are positive when it runs. */
static bool follows_from_counts(Polynomial polynomial, const Instr *at)
{
  for (const Instr *loop = at;;) {
    int64_t number;
    if (constant_difference(&polynomial, NULL, &number))
      return number >= 0;
    if (!(loop = enclosing_loop(loop->parent)))
      return false;
    Polynomial last, rest = polynomial;
    if (loop->op == OP_FOR && find_last_index(&last, loop) && cancel_term(&rest, &last))
      polynomial = rest;
  }
}

static bool show_sign(Prover *prover, const Polynomial *polynomial, const Instr *at)
{
  if (follows_from_counts(*polynomial, at))
    return true;
  for_each (known, prover->signs)
    if (are_equal(&known, polynomial))
      return true;
  if (!prover->may_test || prover->signs.count == MOST_TESTS || !is_early_polynomial(prover, polynomial) ||
      typical_value(polynomial) <= 0)
    return false;
  list_push(prover->arena, prover->signs, *polynomial);
  return true;
}

static bool show_rising(Prover *prover, const Polynomial *stride, const Instr *at, bool *rises)
{
  int64_t number;
  Polynomial magnitude = {0};
  *rises = constant_difference(stride, NULL, &number) ? number > 0 : typical_value(stride) > 0;
  return add_multiple(&magnitude, stride, *rises ? 1 : -1) && show_sign(prover, &magnitude, at);
}

/* Makes it a bound of itself over the loops that are around `at` and inside `outer`. */
static bool find_bound(Prover *prover, Polynomial *polynomial, bool is_upper, const Instr *at, const Instr *outer)
{
  for (const Instr *loop = enclosing_loop(at->parent); loop != outer; loop = enclosing_loop(loop->parent)) {
    Polynomial stride = {0}, squares = {0}, last;
    bool rises;
    if (loop->op != OP_FOR)
      continue;
    take_terms(polynomial, loop->blocks[0]->parameters.items[0], &stride);
    take_terms(&stride, loop->blocks[0]->parameters.items[0], &squares);
    if (squares.count || !show_rising(prover, &stride, at, &rises))
      return false;
    if (stride.count && rises == is_upper && !(find_last_index(&last, loop) && add_product(polynomial, &stride, &last)))
      return false;
  }
  return true;
}

Range widen_range(Prover *prover, Range range, const Instr *access, const Instr *loop)
{
  bool is_bounded = range.base && find_bound(prover, &range.low, false, access, loop) &&
                    find_bound(prover, &range.high, true, access, loop);
  return is_bounded ? range : (Range){0};
}

static bool show_not_negative(Prover *prover, const Polynomial *polynomial, const Instr *at)
{
  Polynomial least = *polynomial;
  return find_bound(prover, &least, false, at, NULL) && show_sign(prover, &least, at);
}

bool show_at_most(Prover *prover, const Polynomial *a, const Polynomial *b, const Instr *at)
{
  Polynomial difference = *b;
  return add_multiple(&difference, a, -1) && show_not_negative(prover, &difference, at);
}

bool show_within(Prover *prover, const Range *inner, const Range *outer, const Instr *at)
{
  unsigned tests = prover->signs.count;
  if (inner->base && inner->base == outer->base && show_at_most(prover, &outer->low, &inner->low, at) &&
      show_at_most(prover, &inner->high, &outer->high, at))
    return true;
  prover->signs.count = tests;
  return false;
}

bool stretch_range(Range *range, const Range *other)
{
  int64_t below, above;
  if (range->base != other->base || !constant_difference(&other->low, &range->low, &below) ||
      !constant_difference(&other->high, &range->high, &above))
    return false;
  range->low = below < 0 ? other->low : range->low;
  range->high = above > 0 ? other->high : range->high;
  return true;
}

bool show_apart(Prover *prover, const Range *a, const Range *b, const Instr *at)
{
  if (!is_early_range(prover, a) || !is_early_range(prover, b))
    return false;
  if (a->base == b->base)
    return show_at_most(prover, &a->high, &b->low, at) || show_at_most(prover, &b->high, &a->low, at);
  RangePair pair = a->base->id < b->base->id ? (RangePair){*a, *b} : (RangePair){*b, *a};
  for_each (known, prover->gaps)
    if (stretch_range(&known.a, &pair.a) && stretch_range(&known.b, &pair.b)) {
      prover->gaps.items[known_at] = known;
      return true;
    }
  if (!prover->may_test || prover->gaps.count == MOST_TESTS)
    return false;
  list_push(prover->arena, prover->gaps, pair);
  return true;
}

static bool is_new_object(const Value *root)
{
  return root->definition &&
         (root->definition->op == OP_SLOT || routine_of(called_function(root->definition)) == RT_SHADOW_ON_TAPE);
}

static bool is_object(const Value *root)
{
  return is_new_object(root) || (root->parameter_of && !root->parameter_of->owner);
}

bool never_meet(const Instr *a, const Instr *b)
{
  if (!may_share_memory(a, b))
    return true;
  const Value *first = root_of(operand_of(a, 0)), *second = root_of(operand_of(b, 0));
  return first != second && a->op != OP_COPY && b->op != OP_COPY &&
         ((is_new_object(first) && is_object(second)) || (is_new_object(second) && is_object(first)));
}

Extent build_range(Builder *builder, const Range *range)
{
  Value *low = build_polynomial(builder, &range->low);
  return (Extent){range->base, low, build_polynomial(builder, &range->high)};
}

Value *build_tests(Builder *builder, const Prover *prover)
{
  ValueList tests = {0};
  for_each (sign, prover->signs)
    list_push(prover->arena, tests,
              build_binary(builder, OP_LE, build_i64(builder, 0), build_polynomial(builder, &sign)));
  for_each (gap, prover->gaps) {
    Extent first = build_range(builder, &gap.a);
    list_push(prover->arena, tests, build_disjoint(builder, first, build_range(builder, &gap.b)));
  }
  Value *all = const_bool(builder->module, true);
  for_each (test, tests)
    all = test_at ? build_binary(builder, OP_AND, all, test) : test;
  return all;
}
