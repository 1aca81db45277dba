/* Making tangent code: the primal's instructions, each followed by the linear ones that give its derivative.

   linearize.c follows control flow and calls, and lifetime.c allocation; linear/ has arithmetic and accesses. */
#ifndef AUTODIFF_LINEARIZE_H
#define AUTODIFF_LINEARIZE_H

#include "linear/linearizer.h"

/* linearize.c. Appends all but the terminator. The caller has bound the parameters. */
void linearize_body(Linearizer *linearizer, const Block *body);
/* Gives bodies to the callees that have been asked for. */
void linearize_callees(Derivation *derivation);

/* lifetime.c */
/* Emits a slot, an alloca, a stack restore or a call of a known function, and does the same to its shadow. */
void linearize_lifetime(Linearizer *linearizer, const Instr *instr);
void make_static_shadows(Linearizer *linearizer);
/* Those that were made since there were `kept`; and on return, all. */
void free_later_shadows(Linearizer *linearizer, unsigned kept);
void free_large_shadows(Linearizer *linearizer);

#endif
