/* Coroutine-like regions: `setjmp` and its kin, context switches, and nonlocal gotos.

   No derivative passes through one. These passes on flat form confine each to calls that can run as they are, so that
   the rest of its function can be differentiated. */
#ifndef AUTODIFF_JUMPS_H
#define AUTODIFF_JUMPS_H

#include "ir/ir.h"

/* jumps.c. Removes the function's obstacle if it can, and marks the calls that run its regions. Returns whether it
   changed the body. */
bool confine_jumps(Function *function);

/* gotos.c. Returns false, with nothing changed, if some goto to the function's labels cannot be followed. */
bool replace_nonlocal_gotos(Function *owner);
bool is_nonlocal_goto(const Instr *instr);

/* outline.c. Moves the blocks in the set to a new function, which it returns. None may return or be the entry. */
Function *outline_blocks(Function *function, const Map *moved, const Obstacle *obstacle);

#endif
