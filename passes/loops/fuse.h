/* What the parts of fuse.c share. */
#ifndef AUTODIFF_FUSE_H
#define AUTODIFF_FUSE_H

#include "loops/ranges.h"
#include "sweep/sweep.h"

/* The adjoint behind a store of the tail, which is kept out of memory while the loop runs. */
typedef struct Seed {
  const Instr *store;
  Value *address, *guard, *value;
  bool is_final; /* nothing after the store adds to it */
} Seed;

/* Scratch of the caller's, whose shadow has to be zero. */
typedef struct Blank {
  Range range;
  const Instr *store;
} Blank;

typedef struct Fusion {
  Sweep *sweep;
  Prover prover;
  Builder builder;   /* for what would run before the loop, in a block of its own until the loop is fused */
  WriteSet writes;   /* of the loop and its tail, but for the stores of tangents */
  Map early;         /* copies of later values that can be computed before the loop */
  Map certain_loads; /* those of the tail that run whenever the loop does */
  LIST_OF(Seed) seeds;
  LIST_OF(Blank) blanks;
  bool is_unlikely;     /* it is a general copy of a loop */
  bool is_closed;       /* no tangent enters or leaves the loop through memory */
  const char *obstacle; /* for the user */
} Fusion;

/* Sets the obstacle, with the line of an instruction for each `%d` in it, and returns false. */
bool note_obstacle(Fusion *fusion, const char *format, const Instr *first, const Instr *second);

/* seeds.c */

/* Whether a carried tangent is only added to, and nothing else depends on it. */
bool is_summed(const Instr *loop, unsigned index);
/* A `loop` may carry a sum twice: for the next iteration, and for after the last. Makes one tangent serve for both. */
void merge_exits(Function *function, Instr *loop);
void take_seeds(Fusion *fusion);
const Seed *seed_of(const Fusion *fusion, const Instr *store);
/* The adjoint of a result of the loop, computed before it; null if it cannot be. */
Value *find_early_adjoint(Fusion *fusion, const Value *result);

/* links.c */

/* Whether it is a store of tangents, or the clearing that the forward sweep does just before one. */
bool writes_tangents(const Instr *instr);

/* Whether no tangent in memory links the iterations, or the loop to its tail, given the tests and the blanks. */
bool show_unlinked(Fusion *fusion);

#endif
