/* What the checker's files share: the unit, and the walk along the paths of one function. */
#ifndef AUTODIFF_WALK_H
#define AUTODIFF_WALK_H

#include "ownership/plan.h"

typedef enum Fault {
  FAULT_LEAK,
  FAULT_RELEASED,
  FAULT_CONSUMED,
  FAULT_STORED,
  FAULT_USED,
  FAULT_RESULT_NOT_OWNED,
  FAULT_RESULT_EXTRA,
  FAULT_RESULT_NOT_BORROWED,
  FAULT_RESULT_MIXED,
  FAULT_OUT_NOT_OWNED,
  FAULT_OUT_EXTRA,
  FAULT_NOT_CONSUMED,
  FAULT_CONSUMED_ON_FAILURE,
  FAULT_SOMETIMES_CONSUMED
} Fault;

struct Finding {
  Fault fault;
  const void *cause; /* findings of one cause are one warning */
  Location location;
  bool is_precise; /* it points at where the reference was lost, and not at a later `return` */

  const void *field; /* if not null, it is a fault only if the unit shows that this field owns its value */
  Object object;
  const Turn *turns;
};

typedef struct Report {
  Diagnostic diagnostic;
  const void *field; /* as in Finding */
} Report;

/* A function that is checked, or whose behaviour is inferred. */
struct Subject {
  Function *function;
  FunctionTraits traits;

  bool touches_objects;
  bool is_large; /* so what it does to the fields of its arguments is not inferred */
  unsigned walks;
  unsigned first_guess; /* from this place in the unit's order, counted from 1, callers come before it; or 0 */
  bool is_scanned;
  bool is_helper;    /* calls of it follow `outcomes` */
  bool is_recursive; /* a cycle of calls passes through it */
  bool has_guessed;  /* at what a callee does */
  bool exposes_globals;
  const char *missed; /* why it was not checked in full, or null */
  bool is_abandoned;  /* so nothing is known of what it does */
  StateList outcomes; /* the roots are its parameters, then its result */
  LIST_OF(Report) reports;
};

typedef struct Unit {
  Module *module;
  const OwnershipHost *host;
  Map subjects;             /* Function -> Subject */
  Map owning_fields;        /* a set */
  LIST_OF(Subject *) order; /* callees first */
} Unit;

typedef struct Walk {
  Unit *unit;
  Subject *subject;
  Arena arena;
  Plan plan;
  Id *values; /* by value_index */
  State *state;
  const Segment *segment;
  const Step *step; /* null on entry */
  unsigned time, segment_time;
  bool is_inferring;
  bool is_blurred; /* some join lost a fact */
  Map balanced;    /* the set of retains that some path releases or passes on */
  StateList outcomes;
  LIST_OF(Finding) findings;
} Walk;

static inline Term *term_at(const Walk *walk, Id id)
{
  return &walk->state->terms[id];
}

static inline bool is_refcounted_shape(const Shape *shape)
{
  return shape && shape->is_refcounted;
}

/* plan.c */
Plan make_plan(Walk *walk);
/* Whether the call may go more than one way, as its contract has it. */
bool is_conditional(const Step *call);

/* flow.c */
void walk_function(Walk *walk);
Id term_of(Walk *walk, const Value *value);
void bind_value(Walk *walk, const Value *value, Id id);
Id symbol_term(Walk *walk, const Value *address);

/* counters.c */
/* On the way out of a loop: a counter that the condition compares with a number has only just passed the test. */
void stop_counter(Walk *walk, const Value *condition);
/* Whether this `eq` or `ne` compares a counter with a bound that it is known not to fall short of. */
bool has_reached_bound(Walk *walk, const Instr *test);

/* states.c */
/* Takes the state, and marks as pending what it adds. */
void add_state(Walk *walk, StateList *states, State *state);
/* The same, with no join. */
void append_state(Walk *walk, StateList *states, State *state);

/* The facts that a join lost may be what told its state from those that count otherwise. */
void doubt_disputed(State *joined, StateList states);

/* collect.c: a new state of what the roots can still reach. Wrong counts on the rest become suspicions. */
State *collect_state(Walk *walk);

/* counts.c. All of these do nothing to a term that is not followed. */
Id create_object(Walk *walk, EventKind birth, ObjectKind kind, int count);
void add_event(Walk *walk, Id id, EventKind kind, const void *field);
void forget(State *state, Id id);
/* For a path that may be one that cannot happen. */
void doubt_all(State *state);
void use_object(Walk *walk, Id id);
void retain(Walk *walk, Id id);
void release(Walk *walk, Id id);
/* With no holder, the object dies if that was its last reference. */
void consume(Walk *walk, Id id, Id holder);
/* With no holder, for good. */
void keep_alive(Walk *walk, Id id, Id holder);
/* Ends a floating reference, and returns whether there was one. */
bool sink(Walk *walk, Id id, Id holder);
void charge_for_store(Walk *walk, Id id, const void *field);
/* If the newest reference came from a retain of a field, then that retain was not meant for the field. */
void note_passed_on(Walk *walk, const Object *object);
void give_back(Walk *walk, Id id);
/* Moves here the references that were counted on a term that is known to be equal; or, if this one
   `is_lost`, moves its references to a global that is. */
void gather_count(Walk *walk, Id id, bool is_lost);
/* The event that made the newest reference still owned, or null. */
const Event *newest_acquisition(const Object *object);
const Event *birth_of(const Object *object);

/* faults.c */
/* The newest store that has not been given back, or null. */
const Event *newest_store(const Object *object);
/* Records it and forgets the object. */
void report_fault(Walk *walk, Fault fault, Id id, Location location);
/* For an object that is out of reach. */
void settle(Walk *walk, Id id);
void confirm_suspicions(Walk *walk, Location location);
/* The current instruction makes a reference again, so one that it made before and that was lost has leaked. */
void confirm_repeated(Walk *walk);

/* memory.c */
typedef enum Holds { HOLDS_OTHER, HOLDS_DATA_POINTER, HOLDS_VOID_POINTER, HOLDS_OBJECT } Holds;

/* How memory is declared. */
typedef struct Place {
  Type type;
  Holds holds;
  const void *field;
} Place;

Place place_of(Type type, const Shape *pointee, const void *field);
Id load_from(Walk *walk, Id address, Place place);
bool is_stale(const State *state, Id address);
void store_to(Walk *walk, Id address, Id value, Place place);
void copy_memory(Walk *walk, Id to, Id from, Range size);
void fill_memory(Walk *walk, Id to, Range byte, Range size);

/* items.c */
void note_item_use(Plan *plan, const OwnershipHost *host, const Step *step);
/* Makes what the current step has loaded a borrow from its container, if it can be nothing else. */
void lend_item(Walk *walk, Id address, Id item);

/* exposure.c */
/* What a call gave for this argument, it may not give again. */
void drop_queries(State *state, Id root);
/* Code that is not followed may read and write through this address. */
void expose_memory(Walk *walk, Id address);
/* Gives up on what was stored far from the roots, or a loop that builds a list would never repeat a state. */
void shorten_chains(Walk *walk);
/* Forgets the tests of fields that will not be read again. */
void drop_spent_cells(Walk *walk, unsigned position);
/* Exposes what any call can reach. `is_in_unit`: the callee may be one of the unit's functions. */
void expose_shared(Walk *walk, bool is_in_unit);

/* calls.c and helpers.c. Each returns whether the path goes on. */
unsigned count_ways_of_call(const Step *call);
bool run_call(Walk *walk, unsigned way);
bool run_helper(Walk *walk, unsigned way);
bool names_an_error(const char *name);
void run_opaque(Walk *walk);

/* boundary.c: a definition against its own contract. */
void enter_function(Walk *walk);
unsigned count_ways_of_return(const Walk *walk);
void leave_function(Walk *walk, unsigned way);
Range success_range(Success success, bool is_success);
/* Whether it was loaded from a field, which seems to hold its reference still. */
bool is_still_in_field(const State *state, Id id);

/* infer.c */
void add_outcome(Walk *walk, Id result);
/* Checks that callers can tell the outcomes apart, and keeps as few as will do. */
void finish_outcomes(Walk *walk);

/* dump.c */
void dump_walk(const Walk *walk, FILE *file);

/* explain.c */
Warning warning_for(Fault fault);
Diagnostic explain_finding(const Walk *walk, const Finding *finding);

#endif
