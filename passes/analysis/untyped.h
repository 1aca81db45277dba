/* Bytes that have no type in this unit, but where another may keep floats. */
#ifndef AUTODIFF_UNTYPED_H
#define AUTODIFF_UNTYPED_H

#include "analysis/pointsto.h"

/* Whether it is behind a `char *` of the caller's. No float is accessed that way, but its shadow may be known. */
bool is_behind_byte_pointer(Target target);

/* The array of `char` that a target in a struct lies in, or null. */
const Shape *byte_array_at(Target target);

/* Whether it can only point into structs, where such bytes are an array of `char`. */
bool points_into_struct(const PointsTo *points_to, const Value *pointer);

/* Whether it is a copy with no layout to or from such bytes, whose shadows support/bytes.c moves. */
bool copies_shared_bytes(const PointsTo *points_to, const Instr *instr);

/* Whether it is a load or store of one such byte, in an entry point. */
bool accesses_shared_byte(const PointsTo *points_to, const Instr *instr);

/* Whether the two sides of such a copy are nothing else, so that no derivative depends on its layout. */
bool copies_only_bytes(const PointsTo *points_to, const Instr *copy);

/* Whether the pointer may lead to a listed `void *`, or behind a `char *`. */
bool may_point_to_void(const PointsTo *points_to, const Value *pointer);
bool may_be_behind_byte_pointer(const PointsTo *points_to, const Value *pointer);

#endif
