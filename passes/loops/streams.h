/* The memory that a straight-line `for` walks through, and rewritings of it that hold once its arrays are apart. */
#ifndef AUTODIFF_STREAMS_H
#define AUTODIFF_STREAMS_H

#include "analysis/affine.h"

/* The accesses to one address, in order. */
typedef struct Stream {
  InstrList accesses;
  int64_t offset; /* from its array's start */
} Stream;

/* Streams a few elements apart, which all stay in place or all move on by one element. */
typedef struct Array {
  Polynomial start; /* an address, in the first iteration */
  Type type;
  bool moves, is_written;
  bool is_summed; /* it moves, and is only added to, as `summed_load` has it */
  LIST_OF(Stream) streams;
  int64_t low, high; /* the offsets of the first byte of one iteration, and of the one after its last */
} Array;

typedef struct Walk {
  Function *function;
  Arena *arena;
  Instr *loop;
  Map uses;
  LIST_OF(Array *) arrays;
} Walk;

/* Fills in `uses` and `arrays`. Returns null, or what keeps the accesses from being described. */
const char *find_arrays(Walk *walk);

/* The condition that within any `span` iterations no array meets another, except to no effect. Null if it would take
   too many tests. */
Value *build_apart(const Walk *walk, Builder *builder, int64_t span);

/* The address of an access in the iteration `index`. */
Value *address_at(const Walk *walk, Builder *builder, const Instr *access, Value *index);

/* These need the arrays apart. The loop runs upward, over its iterations from `first` up to `end`, and at least twice.

   Leaves each stream with at most one load and one store, and takes those that stay in place out of the loop. */
void merge_accesses(const Walk *walk, const Array *array, Value *first);
/* gather.c: leaves a summed array with one load and one store. False if it does not apply. */
bool gather_sums(const Walk *walk, const Array *array, Value *end);
/* Leaves an array that is only read, and whose accesses are merged, with one load in use. */
void share_loads(const Walk *walk, const Array *array, Value *first);

#endif
