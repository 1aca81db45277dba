/* The verifier: operand counts and types, terminators, links, dominance and linearity. */
#ifndef AUTODIFF_VERIFY_H
#define AUTODIFF_VERIFY_H

#include "ir/ir.h"

/* Returns null if the body, flat or nested, is well formed; else a message that says what is wrong and where. */
const char *verify_function(const Function *function);

#endif
