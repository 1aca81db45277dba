/* Looking up libc.def. */
#ifndef AUTODIFF_LIBRARY_H
#define AUTODIFF_LIBRARY_H

#include "ir/ir.h"

enum KnownFlag {
  ALLOCATES = 1 << 0,
  REUSES_MEMORY = 1 << 1, /* its blocks end with no call that says so */
  WRITES_FILE = 1 << 2,
  READS_FILE = 1 << 3,
  SYNCHRONIZES = 1 << 4, /* other threads' writes may appear */
  MAY_NOT_RETURN = 1 << 5,
  SWITCHES_CONTEXT = 1 << 6, /* to code that may do anything */
  FREES_LATER = 1 << 7,      /* the block is still in use after the call */
  WRITES_INTEGERS = 1 << 8,  /* and nothing else, so it carries no derivative */
  STORES_END = 1 << 9,       /* a pointer into its first argument, through its second */
  IS_ATOMIC = 1 << 10,       /* its name ends with the size of what it accesses */
  KEEPS_POINTERS = 1 << 11,  /* so it counts as unknown code */
  MAKES_CONTEXT = 1 << 12,
  MAPS_FILE = 1 << 13, /* to memory, which then changes whenever the file is written */
  RELEASES = 1 << 14,  /* its arguments, so it may free or overwrite all that they lead to */
  DETACHES = 1 << 15,  /* it returns its argument, as a constant or as a pointer to constants */
  CHOOSES = 1 << 16,   /* it returns its first argument, which is taken to be one of the others */
  REPEATS = 1 << 17,   /* a second call on the same memory does the same, and nothing else */

  /* How it synchronizes, if that is known: other threads may go on after it, or it may wait for them, or all meet. */
  WAKES = 1 << 24,
  WAITS = 1 << 25,
  IS_BARRIER = 1 << 26,
  DEALS_CHUNKS = 1 << 27 /* of a loop to threads, through its last two arguments */
};

struct KnownFunction {
  const char *name, *arguments;
  unsigned flags;
};

/* Null for an indirect call, another kind of instruction, or a function that is not in the table. */
const KnownFunction *known_callee(const Instr *call);

/* The letter for one of the call's operands, of which the callee is the first. */
char argument_use(const KnownFunction *known, unsigned operand);

/* The first operand that has this letter, or null. */
Value *argument_used_as(const KnownFunction *known, const Instr *call, char use);

/* The most bytes that code with no body here may touch through an operand, or UNKNOWN_SIZE. */
int64_t operand_extent(const Instr *instr, unsigned operand);

/* Whether a call that writes a file is seen to write to standard output or error, which nothing reads back. */
bool writes_to_terminal(const Instr *call);

/* Whether the function of libgomp's that has this name runs a parallel region. */
bool is_launcher(const char *name);

#endif
