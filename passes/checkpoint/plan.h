/* What the parts of the plan for checkpointed loops share. */
#ifndef AUTODIFF_CHECKPOINT_PLAN_H
#define AUTODIFF_CHECKPOINT_PLAN_H

#include "checkpoint/checkpoint.h"
#include "diagnose/refusal.h"
#include "rules/keeping.h"

typedef struct Checkpointing {
  Map listed;           /* the blocks and symbols that calls touch in unknown places, and so are saved whole */
  Map followed;         /* those of them, as objects, in whose shadows a rule follows pointers */
  bool reads_anywhere;  /* such an object is the caller's */
  LIST_OF(Apart) apart; /* parameters that such reads take not to overlap what is written later */
  LIST_OF(const Instr *) imports; /* the calls of other files that the loops make */
  Map pooled;                     /* the calls that make and free blocks by the pool */
  unsigned pooled_count;
  int64_t pool_at; /* in the block of the statics' shadows */
} Checkpointing;

/* One checkpointed loop, with all that it runs. */
typedef struct Repetition {
  Checker *checker;
  Derivation *derivation;
  const Instr *loop; /* or null, for the whole of an entry point */
  InstrList instrs;  /* but for those on paths that never return */
  Map inside;        /* all its instructions, and the procedures that it calls */
  Map reaches;       /* see rules/reach.h */
} Repetition;

/* plan.c */
Repetition begin_repetition(Checker *checker, Derivation *derivation, const Instr *loop);

/* effects.c. Each returns whether it refused. The text completes "this call cannot be repeated: ". */
bool refuse_repeating(const Repetition *repetition, const Instr *instr, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
bool check_effects(Repetition *repetition);

/* imports.c. Likewise. */
bool check_import(const Repetition *repetition, const Instr *call);

/* lasting.c. Whether it can find the pointers that the program stores in the object's shadow. */
bool can_list_pointers(const Derivation *derivation, const Object *object);

/* pooling.c. It may refuse. What it adds to the pool may call for more, in this loop or another. */
void pool_handed_blocks(Repetition *repetition);
bool ends_with_step(const Repetition *repetition, const Object *object);

/* How many bytes a known function touches through its first argument, or zero if that is not fixed. */
int64_t fixed_extent(const Instr *call);

#endif
