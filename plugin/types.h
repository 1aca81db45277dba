/* GCC's types and constants as the IR's, and back. */
#ifndef AUTODIFF_TYPES_H
#define AUTODIFF_TYPES_H

#include "bridge.h"

void types_begin(Module *module);

static inline tree tree_of(Origin origin)
{
  return (tree) const_cast<void *>(origin);
}

static inline gimple *statement_of(const Instr *instr)
{
  return (gimple *)const_cast<void *>(instr->origin);
}

static inline bool has_prefix(const char *name, const char *prefix)
{
  return strncmp(name, prefix, strlen(prefix)) == 0;
}

/* A complex number or a vector has several parts. Any other type is its own only part. */
unsigned part_count(tree type);
tree part_type(tree type);

/* Whether the IR has a scalar for the type's parts. */
bool is_modelled(tree type);
/* That scalar, which may be wider than an integer of odd precision. A stand-in if the type is not modelled. */
Type scalar_of(tree type);
/* The type of the operand that passes such a value. */
Type passed_type(tree type);
tree tree_type(Type type);

/* Whether a struct is the C library's FILE or is behind a handle of Open MPI's. Those reach no floating-point data. */
bool is_plain_handle(tree type);

/* Null for `void`. */
const Shape *shape_of(tree type);

/* An INTEGER_CST or a REAL_CST as a constant of `type`. A NaN loses its payload. */
Value *lift_number(tree number, Type type);
tree lower_number(const Value *constant);

#endif
