/* Optional passes that make generated loops faster. None changes what is accepted, or the primal's results. */
#ifndef AUTODIFF_LOOPS_H
#define AUTODIFF_LOOPS_H

#include "ad/sweep.h"

/* Puts two copies of a loop in its place, and returns the one that runs if `condition` holds. `values` may have
   replacements for that copy, and gets its values. */
Instr *version_loop(Module *module, Instr *loop, Value *condition, Map *values);

/* Makes the body of a `for` see its index as counting from `start`. */
void start_loop_at(Module *module, Instr *loop, Value *start);
/* Whether each carried value is only added to, so that the iterations' order only changes its rounding. */
bool carries_only_sums(const Instr *loop);

bool version_on_shadows(Function *function);
bool take_snapshots(Sweep *sweep, RegionPool *regions);

/* Runs those of the passes below that are on. It needs and leaves a tidy function, with its tape laid. */
void speed_up_loops(Function *function, RegionPool *regions);
bool parallelize_loops(Function *function, RegionPool *regions);
bool split_sums_into_lanes(Function *function, RegionPool *regions);

#endif
