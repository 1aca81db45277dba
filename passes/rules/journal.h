/* Carrying out the plan of keeping.h while an adjoint is linearized. With no plan, each of these does nothing. */
#ifndef AUTODIFF_RULES_JOURNAL_H
#define AUTODIFF_RULES_JOURNAL_H

#include "linear/linearizer.h"
#include "rules/keeping.h"

/* The journal's table is at the start of the block that has the statics' shadows, which every callee is given. */
int64_t journal_bytes(const Derivation *derivation);
void begin_journal(Linearizer *linearizer);
/* At the start of the body of a checkpointed loop. */
void journal_step(Linearizer *linearizer);
/* When all the procedures have been linearized. */
void end_journal(Derivation *derivation);

/* Around the linearizing of each instruction. */
void journal_before(Linearizer *linearizer, const Instr *instr);
void journal_after(Linearizer *linearizer, const Instr *instr);
bool is_outlived(const Derivation *derivation, const Instr *instr);

/* Emits the call with its stores undone, if that is the plan. Otherwise returns null. */
Instr *call_logged(Linearizer *linearizer, const Instr *call);

/* Stops the program if the two are the same. */
void check_apart(Linearizer *linearizer, Apart apart, const char *reader);

Value *copy_to_tape(Linearizer *linearizer, Value *address, const Shape *shape);

#endif
