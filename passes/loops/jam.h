/* What jam.c, which interleaves the iterations of a loop, shares with jam_memory.c, which says when it may. */
#ifndef AUTODIFF_JAM_H
#define AUTODIFF_JAM_H

#include "ir/build.h"

enum { JAMMED = 4 };

/* The body is cut into phases, at the start and the end of each inner loop and of each branch around one. A block of
   iterations runs a phase at a time: an inner loop for all of them at once, and other code for each in turn. */
typedef struct Nest {
  Function *function;
  Arena *arena;
  Instr *loop;
  Map phases; /* of each instruction, and of the results of those that end one; from 1 */
  InstrList inner_loops;
} Nest;

/* The condition under which that order changes nothing in memory but the rounding of sums of derivatives. Null if
   there is none that can be tested and is likely to hold. */
Value *build_may_interleave(const Nest *nest, Builder *builder);

#endif
