#include "analysis/bits.h"

#include "analysis/address.h"
#include "ir/const.h"

enum { DEEPEST_SEARCH = 8 };

static const uint64_t all_bits = UINT64_MAX;

bool moves_bits(const Instr *instr)
{
  if (instr->op != OP_CONVERT)
    return instr->op == OP_BITCAST || instr->op == OP_SELECT;
  Type from = operand_of(instr, 0)->type, to = result_of(instr)->type;
  return is_integer(from) && is_integer(to) && type_size(from) == type_size(to);
}

static uint64_t low_bits(unsigned count)
{
  return count >= 64 ? all_bits : (UINT64_C(1) << count) - 1;
}

static uint64_t significand_of(Type type)
{
  return low_bits(type_table[type].precision - 1);
}

/* Where the load lies within each float must be known. The target is little-endian, as the IR's unions are. */
static uint64_t significand_loaded(const Cells *cells, const Instr *load)
{
  uint64_t bits = 0;
  bool has_float = false;
  CellList loaded = cells_at(cells, load, 0);
  for_each (cell, loaded)
    for_each (other, cell->neighbours) {
      if (other->type == TY_COUNT || !is_float(other->type))
        continue;
      int64_t size = type_size(other->type), start = (cell->place.run.offset - other->place.run.offset) % size;
      if (size > 8 || start < 0 || start + cell->place.run.size > size || cell->place.run.stride % size ||
          other->place.run.stride % size)
        return all_bits;
      bits |= significand_of(other->type) >> 8 * start;
      has_float = true;
    }
  return has_float ? bits : all_bits;
}

/* The bits of a value that may come from a significand. A value that is not followed may have them anywhere. */
static uint64_t significand_bits(const Cells *cells, const Value *value, unsigned depth)
{
  const Instr *instr = value->definition;
  uint64_t own = low_bits(8 * type_size(value->type));
  if (!instr || !depth || !is_integer(value->type) || type_size(value->type) > 8)
    return all_bits;
  if (instr->op == OP_LOAD)
    return significand_loaded(cells, instr) & own;
  if (instr->op == OP_BITCAST)
    return significand_of(operand_of(instr, 0)->type);
  int64_t number = 0;
  bool is_by_constant = instr->operands.count == 2 && const_get_int(operand_of(instr, 1), &number);
  bool is_shift = (instr->op == OP_SHL || instr->op == OP_SHR) && is_by_constant && number >= 0 && number < 64;
  if (instr->op >= OP_AND && instr->op <= OP_XOR && !is_by_constant)
    return significand_bits(cells, operand_of(instr, 0), depth / 2) |
           significand_bits(cells, operand_of(instr, 1), depth / 2);
  if (instr->op != OP_CONVERT && !is_shift && !(instr->op == OP_AND && is_by_constant))
    return all_bits;
  Type from = operand_of(instr, 0)->type;
  uint64_t bits = significand_bits(cells, operand_of(instr, 0), depth - 1);
  bool fills_from_top = type_table[from].is_signed && (type_size(from) > 8 || bits >> (8 * type_size(from) - 1));
  if (instr->op == OP_AND)
    return bits & (uint64_t)number & own;
  if (instr->op == OP_SHL)
    return bits << number & own;
  return fills_from_top || !is_integer(from) ? own : bits >> number & own;
}

bool has_significand_bits(const Cells *cells, const Value *integer)
{
  return significand_bits(cells, integer, DEEPEST_SEARCH) != 0;
}

const Value *float_punned_by(const Instr *load)
{
  Address address = split_address(operand_of(load, 0));
  const Instr *store = load->previous;
  for (unsigned steps = 0; store && !has_property(store, HAS_EFFECT | OWNS_BLOCKS); store = store->previous)
    if (steps++ == DEEPEST_SEARCH)
      return NULL;
  if (!store || store->op != OP_STORE || !is_float(access_type(store)) || !is_integer(access_type(load)))
    return NULL;
  Address stored = split_address(operand_of(store, 0));
  bool is_inside = address.offset >= stored.offset && address.offset < stored.offset + access_size(store);
  return stored.base == address.base && is_inside ? operand_of(store, 1) : NULL;
}

bool adds_to_exponent(const Instr *instr)
{
  int64_t number, least = (int64_t)significand_of(TY_F64) + 1;
  if (instr->op == OP_ADD || instr->op == OP_SUB)
    for_each (operand, instr->operands)
      if (is_wide(operand->type) && const_get_int(operand, &number) && (number >= least || number <= -least) &&
          number % 2 == 0)
        return true;
  return false;
}

/* The whole number that an instruction adds to a float; zero if it does no such thing. */
static int64_t number_added(const Instr *instr)
{
  int64_t number = 0;
  if (instr && (instr->op == OP_ADD || instr->op == OP_SUB) && is_float(result_of(instr)->type))
    const_get_whole(operand_of(instr, 1), &number);
  return number == INT64_MIN ? 0 : number && instr->op == OP_SUB ? -number : number;
}

bool rounds_by_shifting(const Instr *instr)
{
  int64_t shift = number_added(instr);
  unsigned precision = type_table[result_of(instr)->type].precision;
  if (!shift || precision > 62 || number_added(operand_of(instr, 0)->definition) != -shift)
    return false;
  int64_t least = INT64_C(1) << (precision - 1), size = shift < 0 ? -shift : shift;
  return size == least || size == least + least / 2;
}
