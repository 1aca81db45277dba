/* Derivatives that span units. runtime/entry_points.h has the calls between them, and analysis/loans.h what is assumed
 * of them.
 */
#ifndef AUTODIFF_UNITS_H
#define AUTODIFF_UNITS_H

#include "linear/linearizer.h"
#include "runtime/entry_points.h"
#include "sweep/sweep.h"

/* withhold.c. Between these two a refusal is no error, and there are no warnings, remarks or dumps for the user. */
void begin_export(Module *module, Export *offer);
void end_export(Function *primal, Export *offer);
/* Entry points double the compile time, which is too much to spend on a long function in case they are called. */
bool withhold_if_long(const Function *primal, Export *offer);

/* import.c */
void linearize_import(Linearizer *linearizer, const Instr *call);
/* Before and after the sweeps, for each linearized function. */
void add_imported_sweeps(Reversal *reversal, const Function *function);
void call_forward_halves(const Function *function);

/* guards.c. Around any instruction of such a program. */
Value *begin_guard(Linearizer *linearizer, const Instr *instr);
void end_guard(Linearizer *linearizer, const Instr *instr, Value *hash);

#endif
