/* Building calls of the support code and of libgomp. */
#ifndef AUTODIFF_PARALLEL_CALLS_H
#define AUTODIFF_PARALLEL_CALLS_H

#include "ir/build.h"

/* The name of the form of a carried function that serves this type. */
const char *generic_name(Module *module, const char *name, Type type);

/* Keeps accesses to shared memory from moving across a call. Returns it. */
Instr *ordering(Instr *call);
/* An atomic operation on an integer that orders nothing else; and an access that atomics.c made. */
bool is_relaxed(const Instr *instr);
bool is_atomic_float(const Instr *instr);
/* 1 at the start of a critical section or of libgomp's atomic one, -1 at its end, and otherwise 0. */
int locks_taken(const Instr *instr);

/* Take and give up libgomp's one lock for atomic operations. */
Instr *build_atomic_start(Builder *builder);
Instr *build_atomic_end(Builder *builder);

/* A swap takes an address and two floats. It stores the second if the first is there, and says whether it did. The
   analyses see no access in it, so a phantom store has to follow. */
Value *build_swap(Builder *builder, Value *address, Value *expected, Value *wanted);
bool is_swap(const Instr *instr);

Instr *build_sum(Builder *builder, Value *address, Value *amount, Access access);
/* Makes its guard a branch, and returns the place before it. */
Builder branch_around(Module *module, Instr *sum);
/* Puts a load, an addition and a store in its place. */
void make_plain(Module *module, Instr *sum);

static inline bool has_atomics(Type type)
{
  return type == TY_F32 || type == TY_F64;
}

#endif
