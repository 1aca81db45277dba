/* What the parts of replay.c share. */
#ifndef AUTODIFF_REPLAY_H
#define AUTODIFF_REPLAY_H

#include "loops/ranges.h"
#include "sweep/sweep.h"

typedef struct Array Array;

/* A read of memory that may be overwritten before the reverse sweep, or any write of the primal's. */
typedef struct Visit {
  Instr *instr;
  unsigned operand; /* the address */
  bool is_write;
  Range range; /* in one step; it has no base if it is not known */
  Array *array;
  unsigned start, end; /* its position, and the last at which it may run again in the same step */
  bool is_live;
  bool is_exposed; /* a read of what the step may not have written */
} Visit;

typedef LIST_OF(Visit *) VisitList;

/* Visits through one pointer that may meet. Different arrays do not, if the tests hold. */
struct Array {
  Value *root;
  VisitList visits;
  Type type; /* of its live reads */
  unsigned last_read;
  bool is_written, is_live, is_exposed;
  bool is_rebuilt; /* it has a live write */
  bool is_state;   /* what it exposes differs from step to step */
};

typedef struct Replay {
  Sweep *sweep;
  Prover prover;
  VisitList visits;
  LIST_OF(Array *) arrays;
  Map live;         /* the values and the writes that the tangents depend on within a step */
  ValueList counts; /* to test: each is positive */
  ValueList guards; /* to test: each holds */
  Instr *start;     /* of the body, as it was */
  const char *obstacle;
  const Instr *culprit;
} Replay;

/* state.c. Whether the step may be run again from a copy of its state, given the tests, and that would store less.
   If it would but may not, sets the obstacle. */
bool find_state(Replay *replay);

#endif
