/* Checkpointing. A loop's forward sweep keeps no tape, but finds out what memory the loop touches. Its reverse sweep
   puts that memory back as it was, runs the steps again, and reverses each just after running it. */
#ifndef AUTODIFF_CHECKPOINT_H
#define AUTODIFF_CHECKPOINT_H

#include "host.h"
#include "linear/linearizer.h"
#include "sweep/sweep.h"

/* marks.c. Gives loops their number of checkpoints, just after nesting. */
void mark_checkpoints(Function *function);
/* Before the analyses. */
void unmark_checkpoints(const Program *program);

/* plan.c. For an adjoint, after check_rules. Returns whether all its checkpointed loops can be run again. */
bool plan_checkpoints(Derivation *derivation, Diagnostic *refusal);

/* lasting.c. Carries that plan out, during linearizing. With no plan, each of these does nothing. */
void list_static_blocks(Linearizer *linearizer);
void list_block_made_by(Linearizer *linearizer, const Instr *instr);

/* pooling.c. The same, for the blocks that steps hand on. The pool is at `offset` among the statics' shadows. */
int64_t pool_bytes(const Derivation *derivation);
void begin_pool(Linearizer *linearizer, int64_t offset);
bool is_pooled(const Derivation *derivation, const Instr *instr);
void linearize_pooled(Linearizer *linearizer, const Instr *call);

/* imports.c. For the caller: its checkpointed calls of other files, and that the link is to fail unless they may be. */
bool is_repeated_import(const Derivation *derivation, const Instr *call);
void require_repeatable_imports(const Derivation *derivation);
/* For an entry point's adjoint. Null if another file's checkpointed loop may call it. */
const char *why_not_repeatable(Derivation *derivation);

/* reruns.c. Keeps copies of the linearized callees that checkpointed loops reach, before any is transposed. */
void copy_repeated_callees(Reversal *reversal, Function *forward);

/* reverse.c. Replaces each outermost checkpointed loop by a call that runs it, and a linear call for its tangents. */
void outline_checkpointed(Sweep *sweep);

#endif
