#include "analysis/affine.h"

#include <string.h>

enum { DEEPEST_EXPRESSION = 12 };

bool is_invariant_in(const Value *value, const Instr *loop)
{
  return !is_within(defining_block(value), loop);
}

static bool add_term(Polynomial *sum, Term term)
{
  for (unsigned i = 0; i < sum->count; i++) {
    Term *old = &sum->terms[i];
    if (memcmp((void *)old->factors, (void *)term.factors, sizeof term.factors) == 0) {
      old->coefficient = (int64_t)((uint64_t)old->coefficient + (uint64_t)term.coefficient);
      if (!old->coefficient)
        *old = sum->terms[--sum->count];
      return true;
    }
  }
  if (term.coefficient && sum->count == MOST_TERMS)
    return false;
  if (term.coefficient)
    sum->terms[sum->count++] = term;
  return true;
}

static bool multiply_terms(Term *product, Term other)
{
  product->coefficient = (int64_t)((uint64_t)product->coefficient * (uint64_t)other.coefficient);
  for (unsigned i = 0; i < MOST_FACTORS && other.factors[i]; i++) {
    unsigned at = MOST_FACTORS - 1;
    if (product->factors[at])
      return false;
    for (; at > 0 && (!product->factors[at - 1] || product->factors[at - 1]->id > other.factors[i]->id); at--)
      product->factors[at] = product->factors[at - 1];
    product->factors[at] = other.factors[i];
  }
  return true;
}

/* Adds `scale * value`. A narrower integer stands for its own extension. */
static bool add_scaled(Polynomial *sum, Value *value, Term scale, unsigned depth)
{
  const Instr *instr = is_wide(value->type) && depth ? value->definition : NULL;
  Term term = {1, {value}};
  if (const_get_int(value, &term.coefficient))
    term.factors[0] = NULL;
  if (instr && instr->op == OP_CONVERT && is_integer(operand_of(instr, 0)->type) &&
      type_size(operand_of(instr, 0)->type) <= 8)
    return add_scaled(sum, operand_of(instr, 0), scale, depth - 1);
  if (instr && (instr->op == OP_ADD || instr->op == OP_SUB)) {
    Term second = scale;
    multiply_terms(&second, (Term){instr->op == OP_ADD ? 1 : -1, {NULL}});
    return add_scaled(sum, operand_of(instr, 0), scale, depth - 1) &&
           add_scaled(sum, operand_of(instr, 1), second, depth - 1);
  }
  if (instr && instr->op == OP_MUL) {
    Polynomial left = {0};
    bool fits = add_scaled(&left, operand_of(instr, 1), scale, depth - 1);
    for (unsigned i = 0; i < left.count && fits; i++)
      fits = add_scaled(sum, operand_of(instr, 0), left.terms[i], depth - 1);
    return fits;
  }
  return multiply_terms(&term, scale) && add_term(sum, term);
}

bool add_value(Polynomial *sum, Value *value, int64_t factor)
{
  return add_scaled(sum, value, (Term){factor, {NULL}}, DEEPEST_EXPRESSION);
}

bool add_product(Polynomial *sum, const Polynomial *a, const Polynomial *b)
{
  for (unsigned i = 0; i < a->count; i++)
    for (unsigned j = 0; j < b->count; j++) {
      Term product = a->terms[i];
      if (!multiply_terms(&product, b->terms[j]) || !add_term(sum, product))
        return false;
    }
  return true;
}

void take_terms(Polynomial *sum, const Value *index, Polynomial *stride)
{
  for (unsigned i = sum->count; i-- > 0;) {
    Term term = sum->terms[i];
    unsigned at = 0;
    while (at < MOST_FACTORS && term.factors[at] != index)
      at++;
    if (at == MOST_FACTORS)
      continue;
    for (; at < MOST_FACTORS; at++)
      term.factors[at] = at + 1 < MOST_FACTORS ? term.factors[at + 1] : NULL;
    add_term(stride, term);
    sum->terms[i] = sum->terms[--sum->count];
  }
}

bool is_invariant_polynomial(const Polynomial *sum, const Instr *loop)
{
  for (unsigned i = 0; i < sum->count; i++)
    for (unsigned j = 0; j < MOST_FACTORS && sum->terms[i].factors[j]; j++)
      if (!is_invariant_in(sum->terms[i].factors[j], loop))
        return false;
  return true;
}

bool take_stride(Polynomial *sum, const Instr *loop, Polynomial *stride)
{
  stride->count = 0;
  take_terms(sum, loop->blocks[0]->parameters.items[0], stride);
  return is_invariant_polynomial(stride, loop);
}

bool expand_address(Polynomial *sum, Value *pointer)
{
  sum->count = 0;
  for (const Instr *step; (step = pointer->definition) && (step->op == OP_OFFSET || step->op == OP_MEMBER);
       pointer = operand_of(step, 0))
    if (step->op == OP_OFFSET && !add_scaled(sum, operand_of(step, 1), (Term){1, {NULL}}, DEEPEST_EXPRESSION))
      return false;
  return add_term(sum, (Term){1, {pointer}});
}

/* An array that starts at an offset computed outside the nest is a base of its own. */
static bool split_pointer(Pattern *pattern, Value *pointer, const Instr *nest)
{
  for (const Instr *step; (step = pointer->definition); pointer = operand_of(step, 0)) {
    bool is_offset = step->op == OP_OFFSET && (operand_of(step, 1)->constant || !is_invariant_in(pointer, nest));
    if (!is_offset && step->op != OP_MEMBER)
      break;
    if (is_offset && !add_scaled(&pattern->start, operand_of(step, 1), (Term){1, {NULL}}, DEEPEST_EXPRESSION))
      return false;
  }
  pattern->base = pointer;
  return true;
}

bool find_pattern(Pattern *pattern, const Instr *access, const Instr *nest)
{
  *pattern = (Pattern){0};
  if (!split_pointer(pattern, operand_of(access, 0), nest))
    return false;
  for (const Instr *loop = access; loop != nest;) {
    loop = enclosing_loop(loop->parent);
    Step step = {.loop = loop};
    if (loop->op == OP_FOR)
      take_terms(&pattern->start, loop->blocks[0]->parameters.items[0], &step.stride);
    if (!step.stride.count)
      continue;
    if (pattern->step_count == DEEPEST_NEST || !is_invariant_polynomial(&step.stride, nest) ||
        !is_invariant_in(operand_of(loop, 0), nest))
      return false;
    pattern->steps[pattern->step_count++] = step;
  }
  return is_invariant_polynomial(&pattern->start, nest);
}

static bool subtract(Polynomial *rest, const Polynomial *other)
{
  for (unsigned i = 0; other && i < other->count; i++) {
    Term negated = other->terms[i];
    multiply_terms(&negated, (Term){-1, {NULL}});
    if (!add_term(rest, negated))
      return false;
  }
  return true;
}

bool constant_difference(const Polynomial *a, const Polynomial *b, int64_t *difference)
{
  Polynomial rest = *a;
  if (!subtract(&rest, b))
    return false;
  *difference = rest.count ? rest.terms[0].coefficient : 0;
  return !rest.count ||
         (rest.count == 1 && !rest.terms[0].factors[0] && *difference > INT32_MIN && *difference < INT32_MAX);
}

bool move_together(const Pattern *a, const Pattern *b)
{
  int64_t difference;
  if (a->base != b->base || a->step_count != b->step_count)
    return false;
  for (unsigned i = 0; i < a->step_count; i++)
    if (a->steps[i].loop != b->steps[i].loop ||
        !constant_difference(&a->steps[i].stride, &b->steps[i].stride, &difference) || difference)
      return false;
  return true;
}

Value *build_polynomial(Builder *builder, const Polynomial *polynomial)
{
  Value *sum = const_int(builder->module, TY_U64, 0);
  for (unsigned i = 0; i < polynomial->count; i++) {
    const Term *term = &polynomial->terms[i];
    Value *product = const_int(builder->module, TY_U64, term->coefficient);
    for (unsigned j = 0; j < MOST_FACTORS && term->factors[j]; j++)
      product = build_binary(builder, OP_MUL, build_convert(builder, TY_U64, term->factors[j]), product);
    sum = build_binary(builder, OP_ADD, sum, product);
  }
  return build_convert(builder, TY_I64, sum);
}

Value *build_difference(Builder *builder, const Polynomial *a, const Polynomial *b)
{
  Polynomial rest = *a;
  if (subtract(&rest, b))
    return build_polynomial(builder, &rest);
  Value *first = build_polynomial(builder, a);
  return build_binary(builder, OP_SUB, first, build_polynomial(builder, b));
}

Extent build_extent(Builder *builder, const Pattern *pattern, Value *size)
{
  Value *start = build_polynomial(builder, &pattern->start), *zero = build_i64(builder, 0);
  Extent extent = {pattern->base, start, build_binary(builder, OP_ADD, start, size)};
  for (unsigned i = 0; i < pattern->step_count; i++) {
    const Step *step = &pattern->steps[i];
    Value *last = build_binary(builder, OP_SUB, operand_of(step->loop, 0), build_i64(builder, 1));
    Value *reach = build_binary(builder, OP_MUL, last, build_polynomial(builder, &step->stride));
    int64_t stride;
    bool is_known = constant_difference(&step->stride, NULL, &stride);
    if (!is_known || stride < 0)
      extent.low =
          build_binary(builder, OP_ADD, extent.low, is_known ? reach : build_binary(builder, OP_MIN, reach, zero));
    if (!is_known || stride > 0)
      extent.high =
          build_binary(builder, OP_ADD, extent.high, is_known ? reach : build_binary(builder, OP_MAX, reach, zero));
  }
  return extent;
}

Extent join_extents(Builder *builder, Extent a, Extent b)
{
  return a.base ? (Extent){a.base, build_binary(builder, OP_MIN, a.low, b.low),
                           build_binary(builder, OP_MAX, a.high, b.high)}
                : b;
}

/* As integers, since the two may be in different objects. */
static Value *ends_before(Builder *builder, Extent a, Extent b)
{
  Value *end = build_convert(builder, TY_U64, build_offset(builder, a.base, a.high));
  return build_binary(builder, OP_LE, end, build_convert(builder, TY_U64, build_offset(builder, b.base, b.low)));
}

Value *build_disjoint(Builder *builder, Extent a, Extent b)
{
  Value *first = ends_before(builder, a, b);
  return build_binary(builder, OP_OR, first, ends_before(builder, b, a));
}
