/* Lift `no_derivative` and `targets` on data: what is read from it, or written to it, passes through an identity. */
#include "lift.h"

#include "marks.h"

/* The ownership checker and the closure specializer follow values as they are. */
static Marks marks_for(const Lifter &lifter, tree reference)
{
  return lifter.module->host->keeps_statements ? Marks() : marks_of(reference);
}

static bool may_lead_to_floats(tree pointee)
{
  const Shape *shape = shape_of(pointee);
  return !shape || shape->may_reach_float;
}

static Value *constant_pointer(Lifter &lifter, Value *pointer, tree pointee)
{
  if (!may_lead_to_floats(pointee))
    return pointer;
  Value *constant = build_constant_of(&lifter.builder, pointer);
  constant->pointee = shape_of(pointee);
  return constant;
}

static Value *one_of(Lifter &lifter, Value *pointer, const std::vector<tree> &targets)
{
  auto_vec<Value *> addresses;
  for (tree target : targets)
    addresses.safe_push(symbol_for(target)->address);
  return build_one_of(&lifter.builder, pointer, addresses.length(), addresses.address());
}

Parts Lifter::apply_marks(tree reference, Parts parts, bool is_stored)
{
  Marks marks = marks_for(*this, reference);
  tree type = TREE_TYPE(reference);
  if (!is_stored && !marks.targets.empty() && FUNCTION_POINTER_TYPE_P(type))
    return parts_from({one_of(*this, parts[0], marks.targets)});
  if (!marks.is_constant)
    return parts;
  if (POINTER_TYPE_P(type))
    return is_stored ? parts : parts_from({constant_pointer(*this, parts[0], TREE_TYPE(type))});
  Parts constants = new_parts(parts.count);
  for (unsigned i = 0; i < parts.count; i++)
    constants[i] = is_float(parts[i]->type) ? build_constant_of(&builder, parts[i]) : parts[i];
  return constants;
}

Value *Lifter::address_as_marked(tree reference)
{
  Value *address = address_of(reference);
  return marks_for(*this, reference).is_constant ? constant_pointer(*this, address, TREE_TYPE(reference)) : address;
}
