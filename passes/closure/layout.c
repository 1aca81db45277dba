/* Types only choose what is worth following. A pointer that is stored anywhere but in a cell escapes, so a type that
   lies costs speed and nothing else. */
#include "closure/layout.h"

#include "analysis/place.h"
#include "closure/closure.h"
#include "ir/const.h"

#include <stdlib.h>

/* Past this an offset is no field's, and sums of such offsets could overflow. */
static const int64_t farthest = INT64_C(1) << 40;

enum { DEEPEST_TERM = 5 };

typedef enum Answer { NOT_ASKED, NO, YES } Answer;

static bool search_for_function(Map *memory, const Shape *shape, unsigned hops)
{
  if (shape->kind == SHAPE_SCALAR)
    return shape->element &&
           (shape->element->is_function || (hops && leads_to_function(memory, shape->element, hops - 1)));
  for_each (field, shape->fields)
    if (leads_to_function(memory, field.shape, hops))
      return true;
  return leads_to_function(memory, shape->element, hops);
}

bool leads_to_function(Map *memory, const Shape *shape, unsigned hops)
{
  if (!shape || !shape->holds_pointer)
    return shape && shape->is_function;
  Answer *answers = map_entry(memory, shape, (MOST_HOPS + 1) * sizeof *answers);
  if (answers[hops] == NOT_ASKED)
    answers[hops] = search_for_function(memory, shape, hops) ? YES : NO;
  return answers[hops] == YES;
}

static void add_cells(Layouts *layouts, Layout *layout, const Shape *shape, int64_t offset)
{
  if (!shape->holds_pointer || layout->count == MOST_CELLS)
    return;
  if (shape->kind == SHAPE_SCALAR) {
    /* The members of a union share a cell. */
    bool is_new = !layout->count || offset >= layout->offsets[layout->count - 1] + CELL_SIZE;
    if (is_new && (!shape->element || leads_to_function(&layouts->leads, shape, MOST_HOPS)))
      layout->offsets[layout->count++] = offset;
  } else if (shape->kind == SHAPE_ARRAY && leads_to_function(&layouts->leads, shape, MOST_HOPS)) {
    for (int64_t i = 0; i < MOST_CELLS && shape->element->size > 0 && i < shape->size / shape->element->size; i++)
      add_cells(layouts, layout, shape->element, offset + i * shape->element->size);
  }
  for_each (field, shape->fields)
    add_cells(layouts, layout, field.shape, offset + field.offset);
  layout->has_union |= shape->is_union;
}

const Layout *layout_of(Layouts *layouts, const Shape *shape, Extent extent)
{
  if (!shape || shape->size <= 0 || !leads_to_function(&layouts->leads, shape, MOST_HOPS))
    return NULL;
  Layout *layout = (Layout *)map_entry(&layouts->by_shape, shape, EXTENT_COUNT * sizeof *layout) + extent;
  if (!layout->size) {
    layout->size = shape->size;
    layout->extent = extent;
    add_cells(layouts, layout, shape, 0);
  }
  return layout->count ? layout : NULL;
}

/* As they fall in the bytes that the layout describes. */
static Positions within(const Layout *layout, Positions at)
{
  if (layout->extent == EXTENT_REPEATS)
    return (Positions){at.offset, common_divisor(at.stride, layout->size), 0, layout->size};
  if (layout->extent == EXTENT_EXACT && at.high > layout->size)
    at.high = layout->size;
  return at;
}

static int64_t distance_to(Positions at, int64_t offset)
{
  int64_t distance = offset - at.offset;
  return at.stride ? (distance % at.stride + at.stride) % at.stride : distance;
}

int64_t period_of(const Layout *layout, Positions at)
{
  return within(layout, at).stride;
}

int64_t distance_to_cell(const Layout *layout, Positions at, unsigned cell)
{
  return distance_to(within(layout, at), layout->offsets[cell]);
}

static int64_t count_positions(Positions at)
{
  if (!at.stride)
    return 1;
  int64_t first = at.low + (at.stride - distance_to(at, at.low)) % at.stride;
  return first < at.high ? (at.high - 1 - first) / at.stride + 1 : 0;
}

Touch find_touched(const Layout *layout, Positions at, int64_t size)
{
  at = within(layout, at);
  Touch touched = {0};
  bool is_sized = size != UNKNOWN_SIZE;
  int64_t last = at.stride && at.high < INT64_MAX ? at.high - 1 - distance_to(at, at.high - 1) : INT64_MAX;
  for (unsigned i = 0; i < layout->count && size; i++) {
    int64_t cell = layout->offsets[i], distance = distance_to(at, cell);
    /* An access of known size may run past its array, as a `memset` of several members does. */
    bool is_past = is_sized ? at.stride && cell - size >= last : cell >= at.high;
    if (is_past || cell + CELL_SIZE <= (at.stride ? at.low : at.offset))
      continue;
    bool is_whole = !distance && size == CELL_SIZE;
    bool starts_inside = at.stride && at.stride - distance < CELL_SIZE;
    touched.whole |= (uint64_t)is_whole << i;
    touched.partly |= (uint64_t)(starts_inside || (!is_whole && (!is_sized || distance < size))) << i;
  }
  touched.is_elsewhere = touched.partly || count_positions(at) != __builtin_popcountll(touched.whole);
  return touched;
}

Positions move_by(Positions at, int64_t bytes)
{
  if (bytes > farthest || bytes < -farthest || llabs(at.offset) > farthest)
    return spread_back_by(at, 1);
  at.offset += bytes;
  if (at.stride)
    return bytes < 0 ? spread_back_by(at, 0) : spread_by(at, 0);
  return at.offset < at.low || at.offset >= at.high ? unconfined(at) : at;
}

Positions unconfined(Positions at)
{
  return (Positions){at.offset, at.stride, start_of_object.low, start_of_object.high};
}

Positions spread_back_by(Positions at, int64_t stride)
{
  return spread_by(unconfined(at), stride);
}

Positions spread_by(Positions at, int64_t stride)
{
  at.stride = common_divisor(at.stride, stride);
  if (at.stride)
    at.offset = (at.offset % at.stride + at.stride) % at.stride;
  return at;
}

Positions confine_to(Positions at, int64_t size)
{
  if (at.stride)
    return at;
  return (Positions){at.offset, 0, at.offset, size > 0 && size < farthest ? at.offset + size : INT64_MAX};
}

Positions cover_both(Positions left, Positions right)
{
  if (left.low != right.low || left.high != right.high)
    left = unconfined(left);
  return spread_by(left, common_divisor(right.stride, right.offset - left.offset));
}

/* A narrow index is the whole of what is added, so its own terms do not count. */
static bool is_negative_within(const Value *bytes, unsigned depth)
{
  int64_t number;
  const Instr *instr = bytes->definition;
  if (!instr || !depth || !is_wide(bytes->type) || !has_property(instr, IS_PURE))
    return const_get_int(bytes, &number) && number < 0;
  for_each (operand, instr->operands)
    if (is_negative_within(operand, depth - 1))
      return true;
  return instr->op == OP_NEG || instr->op == OP_SUB;
}

bool has_negative_term(const Value *bytes)
{
  return is_negative_within(bytes, DEEPEST_TERM);
}
