/* OpenMP, as the other passes meet it. docs/architecture.md has the design.

   A *fork* is a call with a `launcher`: each thread of a new team runs its callee, the region's *body*. Its operands
   after the body's data are the launcher's. A *sum* is a store with `is_sum`. */
#ifndef AUTODIFF_PARALLEL_H
#define AUTODIFF_PARALLEL_H

#include "host.h"
#include "linear/linearizer.h"
#include "sweep/sweep.h"

/* forks.c. The first needs flat form. */
void find_forks(Function *function);
/* Starts the teams of differentiated bodies. */
void launch_teams(Function *function);
/* What the reverse sweep does for a fork. */
void build_reverse_fork(Builder *builder, Value *record, Function *reverse);
/* Makes the other forks, the sums and the swaps into plain calls. No pass that differentiates may follow. */
void expand_parallel(Function *function);

/* atomics.c. Returns whether it found any. */
bool find_atomics(Function *function);

/* teams.c */
/* Sets `is_in_team` and `is_nested_body` of the procedures. */
void mark_teams(Program *program);
/* A variable that each thread has its own of, and that this accesses, or null. `among` is by object, or null for all.
 */
const Object *thread_local_target(const PointsTo *points_to, const Instr *instr, const bool *among);
/* Makes the regions that several threads can reach visible, and their shadows. */
void share_regions(const Regions *regions);

/* refuse_teams.c. As `check_rules`, which has to come first. It also plans the relays. */
bool check_teams(const Derivation *derivation, Diagnostic *refusal);

/* relays.c. The second is for events.c, once the instruction is linearized. */
void plan_relays(const Derivation *derivation);
void pass_baton(Linearizer *linearizer, const Instr *instr);

/* events.c. Around the linearizing of each instruction. */
void synchronize_before(Linearizer *linearizer, const Instr *instr);
void synchronize_after(Linearizer *linearizer, const Instr *instr);

/* turns.c. For the instructions of a checkpointed loop. */
bool takes_turn(const Instr *instr);
bool is_repeatable_construct(const Program *program, const Instr *instr);
/* For events.c. Nothing else may lock or wait outside these. */
void begin_turn(Linearizer *linearizer, const Instr *instr, bool is_ordered_sum);
void end_turn(Linearizer *linearizer, const Instr *instr, bool is_ordered_sum);

/* claims.c */
/* Whether other threads may be adding to the same shadow when a linear load is reversed. */
bool is_shared_read(const Sweep *sweep, const Instr *load);
/* Gives the reverse half of each body the context as a parameter, and takes out the sums that need not be atomic. */
void place_claims(const Derivation *derivation, const Reversal *reversal);

#endif
