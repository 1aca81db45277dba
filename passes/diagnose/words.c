#include "diagnose/words.h"

#include "analysis/address.h"
#include "analysis/place.h"

enum { LONGEST_CHAIN = 4 }; /* of calls between a load and a store */

static const Instr *behind_casts(const Value *integer)
{
  while (defined_by(integer, OP_CONVERT) && is_integer(operand_of(integer->definition, 0)->type))
    integer = operand_of(integer->definition, 0);
  return is_integer(integer->type) ? integer->definition : NULL;
}

static bool touches(const Cells *cells, const Instr *access, const Object *object)
{
  CellList accessed = cells_at(cells, access, 0);
  for_each (cell, accessed)
    if (cell->object == object)
      return true;
  return false;
}

static bool is_made_from(const Cells *cells, const Instr *call, const Object *object, unsigned depth)
{
  if (!depth || !call || (call->op != OP_CALL && call->op != OP_OPAQUE))
    return false;
  for_each (operand, call->operands) {
    const Instr *source = behind_casts(operand);
    if (source && source->op == OP_LOAD ? touches(cells, source, object)
                                        : is_made_from(cells, source, object, depth - 1))
      return true;
  }
  return false;
}

bool rewrites_in_place(const Words *words, const Instr *store)
{
  const Cells *cells = words->activity->cells;
  CellList written = cells_at(cells, store, 0);
  for_each (cell, written)
    if (is_made_from(cells, behind_casts(operand_of(store, 1)), cell->object, LONGEST_CHAIN))
      return true;
  return false;
}

static bool writes_plain_integer(const Words *words, const Instr *instr, unsigned operand)
{
  if (instr->op == OP_STORE)
    return is_integer(access_type(instr)) && variation_of(words->activity, operand_of(instr, 1)) != VARIED &&
           !rewrites_in_place(words, instr);
  if (instr->op == OP_COPY)
    return operand == 0 && (!instr->is_spelled_out || (contents_of(instr->shape).types & INTEGER_TYPES));
  return !has_property(instr, IS_ACCESS) && operand_use(instr, operand) == 'w';
}

static void note_cells(Words *words, const Instr *instr, unsigned operand)
{
  CellList cells = cells_at(words->activity->cells, instr, operand);
  bool is_plain = cells.count && writes_plain_integer(words, instr, operand);
  bool is_typed = (instr->op == OP_LOAD || instr->op == OP_STORE) && is_float(access_type(instr)) &&
                  !instr->is_phantom && !instr->access.is_unaligned;
  for_each (cell, cells) {
    if (is_plain) {
      map_add(&words->plain, cell);
      map_add(&words->plain, cell->object);
    }
    if (is_typed)
      map_add(&words->typed, cell);
  }
}

Words find_words(const Activity *activity)
{
  Map empty = {.arena = activity->program->arena};
  Words words = {activity, empty, empty};
  for_each (procedure, activity->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      for (unsigned i = 0; i < instr->operands.count && !has_property(instr, IS_PURE); i++)
        note_cells(&words, instr, i);
  return words;
}

static bool has_neighbour_in(const Map *set, const Cell *cell)
{
  for_each (other, cell->neighbours)
    if (map_get(set, other))
      return true;
  return false;
}

static bool has_varied_number(const Cell *cell)
{
  for_each (other, cell->neighbours)
    if (other->type != TY_COUNT && !other->is_doubtful && other->varied_from != NEVER)
      return true;
  return false;
}

/* Beside floats that are computed with, an integer anywhere in the object may be a tag. */
static bool may_be_plain(const Words *words, const Cell *cell)
{
  return has_neighbour_in(&words->typed, cell) ? map_get(&words->plain, cell->object) != NULL
                                               : has_neighbour_in(&words->plain, cell);
}

/* The caller may have left integers in its own memory. */
static bool loads_only_bits(const Words *words, const Instr *load)
{
  CellList cells = load && load->op == OP_LOAD ? cells_at(words->activity->cells, load, 0) : (CellList){0};
  for_each (cell, cells)
    if (!is_ours(cell->object) || !has_varied_number(cell) || may_be_plain(words, cell))
      return false;
  return cells.count;
}

bool is_given_bits(const Words *words, const Instr *foreign)
{
  for_each (operand, foreign->operands)
    if (is_integer(operand->type) &&
        (variation_of(words->activity, operand) == VARIED || loads_only_bits(words, behind_casts(operand))))
      return true;
  return false;
}

bool takes_place_of_float(const Words *words, const Instr *store, const Cell *cell)
{
  if (rewrites_in_place(words, store))
    return !may_be_plain(words, cell);
  return !has_neighbour_in(&words->typed, cell) && !store->access.is_bytes &&
         !(cell->object->shape && cell->object->shape->holds_float) &&
         !contents_by_pointer(operand_of(store, 0), access_size(store)).has_variant;
}
