/* Copies of linearized code that only run it. */
#ifndef AUTODIFF_CHECKPOINT_RERUNS_H
#define AUTODIFF_CHECKPOINT_RERUNS_H

#include "checkpoint/checkpoint.h"

/* The copies that one loop makes, for its first run or for the later ones. */
typedef struct Rerunner {
  Reversal *reversal;
  const WriteSet *later; /* of the first run: what may be written from the start of the loop on. Otherwise null. */
  bool is_light;
  Map callees; /* the copy of each */
} Rerunner;

/* reruns.c. Takes the tangents out of a copy of a step, and has it call copies of its callees. `tracker` is null
   but in the first run. */
void strip_step(Rerunner *rerunner, Block *step, Value *tracker);
/* A function that every run of a step computes alike in, and that is finished with the adjoint. */
Function *new_repeated(Reversal *reversal, const Function *model, const char *suffix, bool is_light);

/* imports.c. Replaces a call of another file's entry point, once its tangents are gone. */
void rerun_import(Module *module, Instr *call);

/* pooling.c. Gives the tracker to a call of the pool. */
void track_pool(Module *module, Instr *call, Value *tracker);

/* notes.c. Tells the tracker of all that the block touches, but for what it makes itself. */
void add_notes(Module *module, Arena *arena, Block *block, const WriteSet *later, Value *tracker);
/* A call of support/ that writes none of the program's memory. */
Instr *call_tracker(Builder *builder, const char *name, unsigned count, Value *const *arguments);

#endif
