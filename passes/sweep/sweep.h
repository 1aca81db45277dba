/* A forward sweep and the reverse sweep that mirrors it. */
#ifndef AUTODIFF_SWEEP_H
#define AUTODIFF_SWEEP_H

#include "analysis/effects.h"
#include "analysis/regions.h"
#include "ir/build.h"

/* What the sweeps of one adjoint share. */
typedef struct Reversal {
  Arena *arena;
  RegionPool *regions;
  const Region *callers_shadow;
  Map callees;                 /* the sweep of each linearized callee */
  Map linearized;              /* a copy, as it was, of each that a checkpointed loop calls */
  FunctionList repeated;       /* the functions that are made for those loops */
  WriteSet everything;         /* all that is written once a sweep that is not outermost may have begun */
  LIST_OF(const char *) notes; /* the lines of `dump=tape` that are not printed yet */
} Reversal;

typedef struct Sweep {
  Arena *arena;
  Reversal *reversal;
  Function *forward, *reverse;
  bool is_outermost; /* then the two end up as one function; otherwise `reverse` takes the record of `forward` */
  bool has_record;   /* for what it keeps outside loops, which otherwise stays in variables */
  bool is_unlikely;  /* it is an iteration of a general copy of a loop */
  bool is_in_team;   /* other threads may be reversing theirs at the same time */
  bool is_rerun;     /* it is a time step that the reverse sweep runs again */
  Value *context;
  Value **seeds;                                  /* of an iteration: the adjoints of its results; otherwise null */
  const bool *linear_parameters, *linear_results; /* of `forward`, as it was linearized */
  unsigned result_count;
  Map mirrors;    /* the reverse block of each forward one */
  Map reloadable; /* the forward loads whose memory is unchanged when the reverse sweep gets there */
  Map searches;   /* the reverse loops of which one iteration runs */
  Map steps;      /* the sweep of each function that runs a time step again */
  Map undone;     /* the writes that the reverse sweep undoes, and their old values */
  Map undos;      /* what it does for them at the mirror of each instruction */
  LIST_OF(struct Journal *) journals;
  Map chain_lengths;   /* of the arithmetic that leads to each forward value */
  ValueList kept;      /* the forward values that go on the tape */
  InstrList snapshots; /* the copies of arrays that do */
  /* Runs every pass on an iteration that one of them has made a sweep of. ad/reverse.c sets it. */
  void (*reverse_part)(struct Sweep *iteration);
} Sweep;

/* sweep.c */
Sweep *begin_sweep(Reversal *reversal, Function *forward, Value *context, bool is_outermost);
Value *reserve_tape(const Sweep *sweep, Builder *builder, Value *bytes);
/* Takes the linear instructions out of a block; the tangents that control flow carries are then undefined. */
void remove_tangents(Module *module, Block *block);
/* A `loop` is given a counter for this. */
Value *trip_count(Module *module, Instr *loop);

/* iteration.c. `seeds` has the adjoint of each result that is a tangent, and null for the others. */
Sweep *begin_iteration(const Sweep *outer, Function *iteration, Value **seeds);
void reverse_iteration(Sweep *sweep);
/* The same, but it leaves its tape and its shadows to the caller. */
void reverse_with_adjoints(Sweep *sweep);
/* Whether it is a call that makes a shadow on the tape. */
bool makes_shadow(const Sweep *sweep, const Instr *instr);

/* overwrite.c */
void find_reloadable(Sweep *sweep);
/* The set of the other loads that the reverse sweep would have to keep, or keep something computed from. */
Map find_wanted_loads(const Sweep *sweep);
/* Whether a load or store runs in every iteration of the loops around it up to `nest`, whose counts are invariant. */
bool always_runs_in(const Instr *access, const Instr *nest);

/* recall.c. Decides which of the forward values that the reverse sweep uses are kept; the others are computed again. */
void choose_kept(Sweep *sweep);
/* Why a value is kept rather than computed again, for the user. */
const char *reason_for_keeping(const Sweep *sweep, const Value *value);

static inline bool is_linear_instr(const Instr *instr)
{
  return instr->is_linear || ((has_property(instr, IS_PURE) || instr->op == OP_LOAD) && result_of(instr)->is_linear);
}

/* Null unless it is a call of a linearized callee. */
static inline const Sweep *called_sweep(const Sweep *caller, const Instr *instr)
{
  return called_function(instr) ? map_get(&caller->reversal->callees, called_function(instr)) : NULL;
}

/* Whether it is a call for which the reverse sweep makes one too. */
static inline bool is_reversed_call(const Sweep *caller, const Instr *instr)
{
  return called_sweep(caller, instr) || (instr->op == OP_CALL && instr->is_linear);
}

/* Whether it seldom runs, as the general copy of a loop does. */
static inline bool is_unlikely_block(const Block *block)
{
  for (; block->owner; block = enclosing_block(block))
    if (block->owner->is_unlikely && block == block->owner->blocks[0])
      return true;
  return false;
}

static inline bool is_forward_value(const Sweep *sweep, const Value *value)
{
  return defining_block(value) && map_get(&sweep->mirrors, defining_block(value));
}

/* The outermost function's parameters and slots are there for both sweeps. */
static inline bool is_at_hand(const Sweep *sweep, const Value *value)
{
  return sweep->is_outermost && defining_block(value) == sweep->forward->body &&
         (!sweep->has_record || !value->definition || value->definition->op == OP_SLOT);
}

static inline bool is_for_index(const Value *value)
{
  const Block *block = value->parameter_of;
  return block && block->owner && block->owner->op == OP_FOR && block->parameters.items[0] == value;
}

#endif
