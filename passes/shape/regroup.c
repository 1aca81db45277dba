/* A cast between vectors with lanes of different widths goes through a slot. Where the lanes are integer constants, as
   those of a mask are, this gives each load its constant.

   Needs:  nested form.
   Leaves: stores that may be dead. */
#include "analysis/address.h"
#include "ir/build.h"
#include "shape/shape.h"

enum { SMALLEST_VECTOR = 16, LONGEST_SEARCH = 64 };

static bool is_integer_vector(const Value *address)
{
  const Instr *slot = defined_by(address, OP_SLOT);
  const Shape *shape = slot ? slot->shape : NULL;
  return shape && shape->kind == SHAPE_ARRAY && !shape->holds_float && !shape->holds_pointer &&
         slot->size >= SMALLEST_VECTOR && slot->alignment == slot->size;
}

/* Whether a byte that `load` reads is a constant that was stored shortly before. The target is little-endian. */
static bool find_byte(const Instr *load, Address byte, uint64_t *value)
{
  const Instr *instr = load->previous;
  for (unsigned steps = 0; instr && steps < LONGEST_SEARCH; instr = instr->previous, steps++) {
    if (!has_property(instr, HAS_EFFECT | OWNS_BLOCKS))
      continue;
    if (instr->op != OP_STORE || !const_equals(*guard_of(instr), 1))
      return false;
    Address stored = split_address(operand_of(instr, 0));
    int64_t number, index = byte.offset - stored.offset;
    if (!defined_by(stored.base, OP_SLOT))
      return false;
    if (stored.base != byte.base || index < 0 || index >= access_size(instr))
      continue;
    if (access_size(instr) > 8 || !const_get_int(operand_of(instr, 1), &number))
      return false;
    *value = (uint64_t)number >> 8 * index & UINT8_MAX;
    return true;
  }
  return false;
}

static bool regroup(Module *module, Instr *load)
{
  Address address = split_address(operand_of(load, 0));
  Type type = access_type(load);
  if (!is_integer_vector(address.base) || load->access.is_volatile || !const_equals(*guard_of(load), 1) ||
      result_of(load)->is_linear || type_size(type) > 8 || !(is_integer(type) || is_float(type)))
    return false;
  uint64_t bits = 0, byte;
  for (unsigned i = 0; i < type_size(type); i++) {
    if (!find_byte(load, (Address){address.base, address.offset + i}, &byte))
      return false;
    bits |= byte << 8 * i;
  }
  Builder builder = builder_before(module, load);
  Value *constant = const_int(module, is_float(type) ? integer_type(type_size(type), true) : type, (int64_t)bits);
  replace_value(result_of(load), is_float(type) ? build_bitcast(&builder, type, constant) : constant);
  remove_instr(load);
  return true;
}

bool regroup_constants(Function *function)
{
  bool changed = false;
  for_each_nested (instr, function->body)
    changed |= instr->op == OP_LOAD && regroup(function->module, instr);
  if (changed)
    resolve_all(function->body);
  return changed;
}
