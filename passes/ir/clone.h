/* Copying nested-form code. `values` maps old values to new; a value that is not in it stands for itself. */
#ifndef AUTODIFF_CLONE_H
#define AUTODIFF_CLONE_H

#include "ir/build.h"

Value *mapped_value(const Map *values, Value *value);

/* Gives `copy` the name, declared pointee and linearity of `original`, and returns it. */
Value *describe_as(Value *copy, const Value *original);

/* An instruction like `original` in all but its operands, results and blocks, of which it has none. */
Instr *clone_attributes(Builder *builder, const Instr *original);
/* With all that it owns. */
Instr *clone_instr(Builder *builder, Map *values, const Instr *original);
/* All of the block but its terminator. */
void clone_contents(Builder *builder, Map *values, const Block *block);

/* Flat form: copies of the blocks, which must be all that they jump to. */
BlockList clone_flat_blocks(Module *module, BlockList originals);

/* A function with no origin, signature or body, that stands where `model` does. Its name is unique. */
Function *new_variant(const Function *model, const char *suffix);
Function *clone_function(const Function *original, const char *suffix);

#endif
