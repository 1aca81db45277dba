/* What a stretch of code may write, by region and type. */
#ifndef AUTODIFF_EFFECTS_H
#define AUTODIFF_EFFECTS_H

#include "ir/ir.h"

typedef struct Write {
  const Region *region;
  Type type; /* TY_COUNT for any */
} Write;

/* A zeroed set is empty. */
typedef struct WriteSet {
  LIST_OF(Write) writes;
  bool all_visible, everything;
} WriteSet;

/* Adds the writes of this instruction alone, or of all that it owns too. */
void add_own_writes(Arena *arena, WriteSet *set, const Instr *instr);
void add_nested_writes(Arena *arena, WriteSet *set, const Instr *instr);

/* Whether any of them may touch what a load or a store does. */
bool may_overwrite(const WriteSet *set, const Instr *access);

/* Whether two loads or stores may ever touch the same bytes, and whether they may in one pass through a block. */
bool may_share_memory(const Instr *a, const Instr *b);
bool may_overlap(const Instr *a, const Instr *b);

/* Whether control may fail to reach the next instruction. */
bool may_not_continue(const Instr *instr);

#endif
