/* Whether the iterations of a nest may be interleaved, as far as memory goes.

   Two accesses of different iterations can trade places if they are in different phases, or in one inner loop. If one
   is a store and they may share memory, one of these must hold:
   - both add to a shadow;
   - both are to tape that their own iteration reserved;
   - they are in one inner loop and meet only at equal inner indices, where their order is kept;
   - by a test before the nest, all that one touches is apart from all that the other does;
   - by such a test, they move by one stride, and what they touch in one iteration fits within it. */
#include "analysis/address.h"
#include "analysis/affine.h"
#include "analysis/effects.h"
#include "loops/jam.h"
#include "loops/loops.h"
#include "loops/sums.h"

enum { MOST_TESTS = 24 };

/* The accesses to one address in one phase. */
typedef struct Touch {
  const Instr *instr;
  unsigned phase;
  bool is_written, is_summed, has_pattern;
  Pattern pattern;
} Touch;

typedef LIST_OF(Touch) TouchList;

static bool is_same_touch(const Touch *touch, const Instr *access, unsigned phase)
{
  const Access *known = &touch->instr->access;
  return touch->phase == phase && operand_of(touch->instr, 0) == operand_of(access, 0) &&
         access_type(touch->instr) == access_type(access) && known->region == access->access.region &&
         known->alias_type == access->access.alias_type && known->is_exact == access->access.is_exact;
}

static TouchList gather_touches(const Nest *nest)
{
  const Block *body = nest->loop->blocks[0];
  Map uses = count_uses(nest->arena, body), summed = find_summed(nest->function, &uses, body);
  TouchList touches = {0};
  for_each_nested (instr, body) {
    if (!has_property(instr, IS_ACCESS))
      continue;
    unsigned at = 0, phase = map_number(&nest->phases, instr);
    while (at < touches.count && !is_same_touch(&touches.items[at], instr, phase))
      at++;
    if (at == touches.count) {
      Touch touch = {.instr = instr, .phase = phase, .is_summed = true};
      touch.has_pattern =
          find_pattern(&touch.pattern, instr, nest->loop) && is_invariant_in(touch.pattern.base, nest->loop);
      list_push(nest->arena, touches, touch);
    }
    touches.items[at].is_written |= instr->op == OP_STORE;
    touches.items[at].is_summed &= map_get(&summed, instr) != NULL;
  }
  return touches;
}

static const Polynomial *outer_stride(const Nest *nest, const Pattern *pattern)
{
  const Step *last = pattern->step_count ? &pattern->steps[pattern->step_count - 1] : NULL;
  return last && last->loop == nest->loop ? &last->stride : NULL;
}

static bool are_equal(const Polynomial *a, const Polynomial *b)
{
  int64_t difference;
  return constant_difference(a, b, &difference) && !difference;
}

static bool is_own_tape(const Nest *nest, const Touch *touch)
{
  const Instr *reservation = reservation_of(touch->instr);
  return reservation && is_within(reservation->parent, nest->loop);
}

static bool meet_at_equal_indices(const Nest *nest, const Touch *a, const Touch *b)
{
  int64_t stride;
  return a->phase == b->phase && a->has_pattern && b->has_pattern && a->pattern.step_count == 1 &&
         !outer_stride(nest, &a->pattern) && move_together(&a->pattern, &b->pattern) &&
         are_equal(&a->pattern.start, &b->pattern.start) && access_size(a->instr) == access_size(b->instr) &&
         constant_difference(&a->pattern.steps[0].stride, NULL, &stride) &&
         (stride < 0 ? -stride : stride) >= access_size(a->instr);
}

static bool needs_test(const Nest *nest, const Touch *a, const Touch *b)
{
  if ((a->phase == b->phase && enclosing_loop(a->instr->parent) == nest->loop) || (!a->is_written && !b->is_written) ||
      (a->is_summed && b->is_summed) || !may_share_memory(a->instr, b->instr))
    return false;
  return !(is_own_tape(nest, a) && is_own_tape(nest, b)) && !are_separate_reservations(a->instr, b->instr) &&
         !meet_at_equal_indices(nest, a, b);
}

static Extent extent_of(Builder *builder, const Touch *touch, bool is_of_one_iteration)
{
  Pattern pattern = touch->pattern;
  pattern.step_count -= is_of_one_iteration;
  return build_extent(builder, &pattern, build_i64(builder, access_size(touch->instr)));
}

static Value *build_fit_in_stride(Builder *builder, const Touch *a, const Touch *b, const Polynomial *stride)
{
  Extent first = extent_of(builder, a, true);
  Extent both = join_extents(builder, first, extent_of(builder, b, true));
  Value *width = build_binary(builder, OP_SUB, both.high, both.low);
  return build_binary(builder, OP_LE, width, build_unary(builder, OP_ABS, build_polynomial(builder, stride)));
}

static Value *build_test(const Nest *nest, Builder *builder, const Touch *a, const Touch *b)
{
  if (!a->has_pattern || !b->has_pattern)
    return NULL;
  const Polynomial *a_stride = outer_stride(nest, &a->pattern), *b_stride = outer_stride(nest, &b->pattern);
  bool is_one_array = a->pattern.base == b->pattern.base;
  /* Scratch memory, which each iteration uses afresh. */
  if (is_one_array && !a_stride && !b_stride && are_equal(&a->pattern.start, &b->pattern.start))
    return NULL;
  Value *fit = const_bool(builder->module, false);
  if (is_one_array && a_stride && b_stride && are_equal(a_stride, b_stride))
    fit = build_fit_in_stride(builder, a, b, a_stride);
  if (a->instr == b->instr)
    return fit;
  Extent first = extent_of(builder, a, false);
  return build_binary(builder, OP_OR, build_disjoint(builder, first, extent_of(builder, b, false)), fit);
}

Value *build_may_interleave(const Nest *nest, Builder *builder)
{
  TouchList touches = gather_touches(nest);
  Value *all = const_bool(builder->module, true);
  unsigned tests = 0;
  for_each (a, touches)
    for_each (b, touches)
      if (a_at <= b_at && needs_test(nest, &a, &b)) {
        Value *test = ++tests <= MOST_TESTS ? build_test(nest, builder, &a, &b) : NULL;
        if (!test)
          return NULL;
        all = build_binary(builder, OP_AND, test, all);
      }
  return all;
}
