/* Turn small copies of known layout into loads and stores, so that structs can live in values.

   Needs:  nested form.
   Leaves: all the loads of a copy before all its stores, since the two sides may overlap. */
#include "analysis/address.h"
#include "ir/build.h"
#include "shape/shape.h"

enum { MOST_PIECES = 32 };

typedef struct Pieces {
  Field items[MOST_PIECES];
  unsigned count;
  int64_t covered, size;
} Pieces;

static bool add_piece(Pieces *pieces, const Shape *scalar)
{
  if (pieces->count == MOST_PIECES)
    return false;
  pieces->items[pieces->count++] = (Field){pieces->covered, scalar};
  pieces->covered += scalar->size;
  return pieces->covered <= pieces->size;
}

/* What a shape leaves out may be bit-fields, so it is copied too. */
static bool cover_gap(Pieces *pieces, int64_t end)
{
  while (pieces->covered < end) {
    unsigned size = 8;
    while (pieces->covered % size || pieces->covered + size > end)
      size /= 2;
    if (!add_piece(pieces, scalar_shape(integer_type(size, false))))
      return false;
  }
  return pieces->covered == end;
}

/* `shape` starts at `offset` from the start of the copy. */
static bool add_pieces(Pieces *pieces, const Shape *shape, int64_t offset)
{
  if (offset >= pieces->size || (shape->size != UNKNOWN_SIZE && offset + shape->size <= 0))
    return true;
  if (shape->kind == SHAPE_SCALAR)
    return shape->scalar != TY_BOOL ? cover_gap(pieces, offset) && add_piece(pieces, shape) : true;
  if (shape->kind == SHAPE_OPAQUE || shape->is_union || shape->size == UNKNOWN_SIZE)
    return false;
  for_each (field, shape->fields)
    if (!add_pieces(pieces, field.shape, offset + field.offset))
      return false;
  int64_t step = shape->kind == SHAPE_ARRAY ? shape->element->size : 0;
  if (step > 0)
    for (int64_t at = offset < 0 ? -offset / step * step : 0; at < shape->size && offset + at < pieces->size;
         at += step)
      if (!add_pieces(pieces, shape->element, offset + at))
        return false;
  return true;
}

/* Bytes and integers may stand for anything, so only a slot that declares floats or pointers tells a layout. */
static bool find_pieces(const Instr *copy, Pieces *pieces)
{
  const Shape *shape = copy->shape;
  int64_t offset = 0;
  for (unsigned side = 0; side < 2 && !shape; side++) {
    Address address = split_address(operand_of(copy, side));
    const Instr *slot = defined_by(address.base, OP_SLOT);
    if (slot && slot->shape && (slot->shape->holds_float || slot->shape->holds_pointer)) {
      shape = slot->shape;
      offset = -address.offset;
    }
  }
  pieces->size = access_size(copy);
  return shape && pieces->size != UNKNOWN_SIZE && add_pieces(pieces, shape, offset) && cover_gap(pieces, pieces->size);
}

static void split_copy(Module *module, Instr *copy, const Pieces *pieces)
{
  Builder builder = builder_before(module, copy);
  Value *values[MOST_PIECES];
  Access access = {.is_unaligned = true};
  for (unsigned i = 0; i < pieces->count; i++) {
    Field piece = pieces->items[i];
    values[i] = build_load(&builder, piece.shape->scalar, build_offset_by(&builder, operand_of(copy, 1), piece.offset));
    values[i]->pointee = piece.shape->element;
    values[i]->definition->access = access;
  }
  for (unsigned i = 0; i < pieces->count; i++)
    build_store(&builder, build_offset_by(&builder, operand_of(copy, 0), pieces->items[i].offset), values[i])->access =
        access;
  remove_instr(copy);
}

bool split_copies(Function *function)
{
  bool changed = false;
  for_each_nested (instr, function->body) {
    if (instr->op != OP_COPY || instr->access.is_volatile)
      continue;
    Pieces pieces = {0};
    if (find_pieces(instr, &pieces)) {
      split_copy(function->module, instr, &pieces);
      changed = true;
    }
  }
  return changed;
}
