#ifndef AUTODIFF_KNOWN_H
#define AUTODIFF_KNOWN_H

#include "ir/ir.h"

/* Replaces the calls of math functions, `qsort`, `qsort_r` and `bsearch`. */
void replace_known_calls(Function *function);

#endif
