/* Optional passes that make generated loops faster. None changes what is accepted, or the primal's results. */
#ifndef AUTODIFF_LOOPS_H
#define AUTODIFF_LOOPS_H

#include "sweep/sweep.h"

/* Puts two copies of a loop in its place, and returns the one that runs if `condition` holds. `values` may have
   replacements for that copy, and gets its values. */
Instr *version_loop(Module *module, Instr *loop, Value *condition, Map *values);

/* Makes the body of a `for` see its index as counting from `start`. */
void start_loop_at(Module *module, Instr *loop, Value *start);
bool has_inner_loops(const Instr *owner);
/* The call that reserved the tape which an access is to, if its address comes straight from one. */
const Instr *reservation_of(const Instr *access);
bool are_separate_reservations(const Instr *a, const Instr *b);

bool version_on_shadows(Function *function);
bool fuse_loops(Sweep *sweep);
bool replay_steps(Sweep *sweep);
void inline_steps(Sweep *sweep);
bool take_snapshots(Sweep *sweep, RegionPool *regions);

/* For a derivative that another one calls, and so must repeat to the bit: its sums keep their order. */
void keep_rounding(Function *function);
/* Runs those of the passes below that are on. No pass that differentiates may read the function afterwards. */
void speed_up_loops(Function *function);
bool drop_idle_stores(Function *function);
bool assume_finite_partials(Function *function);
bool read_nulls_as_zeros(Function *function);
void outline_general_copies(Function *function);

/* Each takes a `for`, and says whether it left anything to simplify. */
bool jam_loop(Function *function, Instr *loop);
bool collect_sums(Function *function, Instr *loop);
bool vectorize_loop(Function *function, Instr *loop);
bool reorder_loop(Function *function, Instr *loop);

#endif
