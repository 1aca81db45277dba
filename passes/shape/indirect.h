#ifndef AUTODIFF_INDIRECT_H
#define AUTODIFF_INDIRECT_H

#include "analysis/program.h"

/* Brings a function that turns out to be called into shape, and adds it and its callees to those reached. */
typedef struct Supplier {
  void (*supply)(struct Supplier *supplier, Function *function);
  Map reached;
} Supplier;

/* Rewrites each indirect call whose targets can all be found as a choice among direct calls. */
void resolve_indirect_calls(Program *program, Supplier *supplier);

#endif
