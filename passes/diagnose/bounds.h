/* The sizes past which a function is refused, far above those of real code. The passes recurse over blocks and over
   nesting, so these also bound their stack. */
#ifndef AUTODIFF_BOUNDS_H
#define AUTODIFF_BOUNDS_H

#include "ir/ir.h"

/* Reports a body, flat or nested, that is past a bound, and returns whether it is. */
bool refuse_if_too_large(const Function *function);

#endif
