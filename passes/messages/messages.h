/* Derivatives of MPI calls. analysis/exchanges.h says what the analyses take them to do. */
#ifndef AUTODIFF_MESSAGES_H
#define AUTODIFF_MESSAGES_H

#include "analysis/exchanges.h"
#include "linear/linearizer.h"

void linearize_exchange(Linearizer *linearizer, const Instr *call);
/* Has each step of a linearized loop, if that is checkpointed, tell the messenger its number. */
void number_steps(Linearizer *linearizer, Instr *loop);
/* Has a call, if it begins an exchange, pass on the tracker of a checkpointed loop's first run. */
void track_exchange(Module *module, Instr *call, Value *tracker);

#endif
