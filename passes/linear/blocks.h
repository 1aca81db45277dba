/* The memory that an instruction makes, as values at run time. */
#ifndef AUTODIFF_BLOCKS_H
#define AUTODIFF_BLOCKS_H

#include "analysis/library.h"
#include "ir/build.h"

/* The size of the block that a call of an allocator asks for. */
Value *requested_bytes(Builder *builder, const KnownFunction *known, const Instr *call);
/* Where the memory is that a slot, an alloca or an allocator has just made, and how large. */
Value *build_made_address(Builder *builder, const Instr *maker);
Value *build_made_bytes(Builder *builder, const Instr *maker);

#endif
