/* The objects that are followed: variables and blocks whose types lead to functions.

   A block has the type of the pointer that first holds it. A wrapper of `malloc` returns an untyped one, which is
   followed until it gets a type, as long as nothing is stored in it. */
#include "closure/finder.h"

#include "analysis/place.h"
#include "ir/const.h"

#include <string.h>

static const Layout untyped = {.extent = EXTENT_OPEN};

bool is_untyped(const Holdings *contents)
{
  return contents->layout == &untyped;
}

static const Holdings *fresh_contents(Finder *finder, const Layout *layout, bool is_many)
{
  return make_contents(finder, layout, is_many || layout->extent == EXTENT_REPEATS, NULL);
}

static const Pointer *make_object(Walk *walk, const Instr *instr, const Layout *layout)
{
  /* An instruction that was followed once must stay so. */
  bool has_room = walk->instance->object_count < MOST_OBJECTS || map_get(&walk->instance->seen, instr);
  if (!layout || !has_room)
    return walk->finder->unknown;
  map_add(&walk->instance->seen, instr);
  unsigned object = name_object(walk, instr, layout, 0);
  bring_into_being(walk, object, fresh_contents(walk->finder, layout, false));
  return pointer_to(walk->finder, (Referent){.object = object, .at = start_of_object});
}

const Pointer *follow_slot(Walk *walk, const Instr *slot)
{
  bool is_whole = slot->shape && slot->size == slot->shape->size;
  return make_object(walk, slot, is_whole ? layout_of(&walk->finder->layouts, slot->shape, EXTENT_EXACT) : NULL);
}

/* Whether the integer operands are constants whose product is at most `size`. */
static bool asks_for_at_most(const Instr *instr, int64_t size)
{
  int64_t product = 1, factor;
  for_each (operand, instr->operands)
    if (is_integer(operand->type) &&
        (!const_get_int(operand, &factor) || factor < 0 || __builtin_mul_overflow(product, factor, &product)))
      return false;
  return product && product <= size;
}

/* Whether an operand is a multiple of `size`, and the type has no array to run on in. */
static bool asks_for_array(const Instr *instr, const Shape *shape)
{
  const Shape *last = shape->fields.count ? list_last(shape->fields).shape : shape;
  if (shape->size <= 0 || (last != shape && last->kind == SHAPE_ARRAY && last->size <= last->element->size))
    return false;
  for_each (operand, instr->operands)
    if (is_integer(operand->type) && known_multiple(operand) % shape->size == 0)
      return true;
  return false;
}

/* Only an exact extent is a claim about the size, and what a wrapper is asked for proves nothing. */
static const Layout *layout_of_block(Finder *finder, const Instr *instr, bool is_wrapper)
{
  const Shape *shape = result_of(instr)->pointee;
  if (shape->kind == SHAPE_ARRAY && shape->size == UNKNOWN_SIZE)
    shape = shape->element;
  Extent extent = asks_for_array(instr, shape) ? EXTENT_REPEATS : EXTENT_OPEN;
  if (asks_for_at_most(instr, shape->size))
    extent = is_wrapper ? EXTENT_OPEN : EXTENT_EXACT;
  return layout_of(&finder->layouts, shape, extent);
}

const Pointer *follow_allocation(Walk *walk, const Instr *instr)
{
  return make_object(walk, instr, result_of(instr)->pointee ? layout_of_block(walk->finder, instr, false) : &untyped);
}

/* A constructor may return the header of a larger struct. Nothing is known of the cells that follow it. */
static const Holdings *extend(Finder *finder, const Holdings *header, const Layout *layout)
{
  const Layout *old = header->layout;
  if (!layout || old->extent != EXTENT_OPEN || layout->count <= old->count || old->has_union ||
      memcmp(old->offsets, layout->offsets, old->count * sizeof *old->offsets) != 0)
    return header;
  const Pointer *cells[MOST_CELLS];
  for (unsigned i = 0; i < layout->count; i++)
    cells[i] = i < old->count ? header->cells[i] : finder->unknown;
  return make_contents(finder, layout, header->is_many, cells);
}

const Holdings *give_type(Walk *walk, const Instr *call, const Holdings *block)
{
  const Shape *shape = result_of(call)->pointee;
  if (!shape || !is_untyped(block))
    return extend(walk->finder, block, layout_of(&walk->finder->layouts, shape, EXTENT_OPEN));
  const Layout *layout = layout_of_block(walk->finder, call, true);
  return layout ? fresh_contents(walk->finder, layout, block->is_many) : walk->finder->escaped;
}
