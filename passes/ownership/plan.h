/* A flat body, cut into the straight runs that the checker walks. */
#ifndef AUTODIFF_PLAN_H
#define AUTODIFF_PLAN_H

#include "ownership/ownership.h"
#include "ownership/state.h"

typedef LIST_OF(State *) StateList;
typedef struct Subject Subject;

/* An instruction that can matter, and what is known of it on every path. */
typedef struct Step {
  const Instr *instr;
  AccessTraits access;
  CallTraits call;
  EffectList effects;
  Subject *helper;       /* the callee, if its behaviour is inferred */
  Location returning;    /* a terminator or a cleanup: of the `return` statement in its block */
  bool is_cleanup;       /* call: of a variable that goes out of scope */
  bool is_ignored;       /* its result is never tested, stored or returned */
  bool is_indexed;       /* offset: by a variable, or the step of a loop. slot: it holds pointers that are found so */
  bool tests_for_borrow; /* eq, ne: one side is either a new reference or the other side */
} Step;

/* Only its last step can go more than one way. */
typedef struct Segment {
  LIST_OF(Step) steps;
  struct Segment *successors[2];
  LIST_OF(struct Segment *) predecessors;
  ValueList live; /* on entry, the block's parameters included; a state's roots are in this order */
  unsigned position, loop_depth, mark;
  StateList states;
} Segment;

typedef struct Plan {
  LIST_OF(Segment *) segments; /* each after those that lead to it, and the exits of a loop after its body */
  unsigned first_id, value_count;
  Map last_reads;       /* field -> the position after the last segment from which a load of it can be reached */
  bool fills_items;     /* it sets those of some container */
  bool reads_new_items; /* those of a container that it has just made */
  bool juggles_items;   /* it may own an item that it loads, or count one through two loads */

  bool *is_relevant; /* to some test or some object; by value_index */
  int8_t *strides;   /* 1 or -1 for a loop's counter that moves by one, or else 0; by value_index */
} Plan;

static inline unsigned value_index(const Plan *plan, const Value *value)
{
  return value->id - plan->first_id;
}

static inline bool is_choice(const Instr *instr)
{
  return instr->op == OP_SELECT || ((instr->op == OP_AND || instr->op == OP_OR) && result_of(instr)->type == TY_BOOL);
}

/* Argument `position` of a call, counted from 1 as in C; null if there is none. */
static inline Value *argument_of(const Instr *call, unsigned position)
{
  unsigned index = position + (call->passing && call->operands.count > 1 && call->passing[1].kind == PASS_RESULT);
  return position && index < call->operands.count ? operand_of(call, index) : NULL;
}

#endif
