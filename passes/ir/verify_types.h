/* The verifier's rules for one instruction. */
#ifndef AUTODIFF_VERIFY_TYPES_H
#define AUTODIFF_VERIFY_TYPES_H

#include "ir/ir.h"

/* What is wrong with the counts, types or linear marks of an instruction whose links are sound; null if nothing. */
const char *instr_fault(const Function *function, const Instr *instr);

#endif
