#ifndef AUTODIFF_LONG_SUMS_H
#define AUTODIFF_LONG_SUMS_H

#include "ir/ir.h"

/* The tangents of linearized code that are narrower than `double`, and whose adjoints a loop may add to every time
   round. */
Map find_long_sums(Arena *arena, const Block *body);

#endif
