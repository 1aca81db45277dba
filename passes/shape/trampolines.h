/* Trampolines that are still there when a function is differentiated, as that of a comparison for `qsort` is. */
#ifndef AUTODIFF_TRAMPOLINES_H
#define AUTODIFF_TRAMPOLINES_H

#include "ir/ir.h"

typedef struct Closure {
  Function *nested; /* null if the pointer is not seen to be a trampoline's address */
  Value *chain;
} Closure;

Closure closure_behind(const Function *function, const Value *pointer);

/* Taking a trampoline's address gives its frame away to unknown code, so one that is no longer used must go. */
void remove_unused_closures(Function *function);

#endif
