/* The identities that the simplifier applies to one pure instruction. */
#ifndef AUTODIFF_ALGEBRA_H
#define AUTODIFF_ALGEBRA_H

#include "ir/build.h"

typedef struct Simplifier Simplifier;

/* A value equal to the instruction's one result, built before it, or null. It may also reorder the operands. */
Value *apply_identities(Simplifier *simplifier, Module *module, Instr *instr);

/* Simplifies the instruction that was just built to define `value`, and returns what is left. */
Value *simplified(Simplifier *simplifier, Value *value);

#endif
