/* The search for what each call may go to, shared by the files of closure/.

   A function is analysed once for each distinct input, as an *instance*. It follows the objects that only known
   pointers reach. Whatever is put anywhere else *escapes*: an object's contents are unknown from then on, and a nested
   function keeps its trampoline. Null and uninitialized pointers point to nothing. */
#ifndef AUTODIFF_FINDER_H
#define AUTODIFF_FINDER_H

#include "closure/closure.h"
#include "closure/layout.h"

enum { MOST_REFERENTS = 16, MOST_OBJECTS = 256 };

/* A function, a place in a constant or in an object, or a closure: a nested function and perhaps its frame. */
typedef struct Referent {
  const Symbol *symbol;
  uint32_t object; /* from 1, in its instance */
  uint32_t is_closure;
  Positions at;
} Referent;

/* Interned, with its referents in order. */
typedef struct Pointer {
  uint32_t count;
  uint32_t is_unknown; /* it may also point to what has escaped or was never followed */
  Referent referents[];
} Pointer;

/* Interned. An object that has escaped has no layout. */
typedef struct Holdings {
  const Layout *layout;
  uint64_t is_many; /* it stands for several, so a store only adds to what a cell may hold */
  const Pointer *cells[];
} Holdings;

/* By object, from 1. Null or absent where the object has not been made. */
typedef LIST_OF(const Holdings *) Memory;

typedef struct Instance Instance;
typedef LIST_OF(Instance *) InstanceList;

typedef struct Callee {
  Function *function;
  bool is_closure;
  Instance *instance; /* null if the call is not followed, so the general form runs on what has escaped */
} Callee;

typedef struct Call {
  const Instr *instr;
  const char *why_unknown; /* null if the callees are all that it may go to; else completes "because ..." */
  LIST_OF(Callee) callees;
} Call;

/* A function's address that escapes. */
typedef struct Leak {
  Function *function;
  bool is_closure;
  bool is_returned; /* by the general form, so it escapes only to a caller that is not followed */
  const Instr *instr;
  const char *how; /* completes "because it ..." */
} Leak;

/* What is known of a function with a body. */
typedef struct Subject {
  Function *function;
  ClosureTraits traits;
  BlockList order; /* reverse postorder; empty until it is lifted */
  Instance *general;
  InstanceList instances;
  bool calls_setjmp;
} Subject;

struct Instance {
  Subject *subject;
  const Pointer *const *arguments;
  Memory input;
  const Instance *creator; /* whose call `made_by` first needed it; null for a general form */
  const Instr *made_by;

  /* The effect of a call. */
  bool returns, changes_input;
  const Pointer *result;
  Memory output;

  LIST_OF(Call *) calls;
  LIST_OF(Leak) leaks;

  Memory at_any_time; /* if it calls `setjmp`, to which a signal's handler may jump from anywhere */
  unsigned object_count;
  Map objects, values, entries, call_of, seen;
  InstanceList callers;
  bool is_stale, is_running;
};

typedef struct Finder {
  Module *module;
  Arena *arena;
  Arena scratch; /* until a general form is settled */
  const ClosureHost *host;
  Layouts layouts;
  Map pool, subject_of, instance_of, constants;
  LIST_OF(Subject *) subjects; /* those that were lifted */
  InstanceList instances, stale;
  unsigned depth;   /* of instances that are running */
  int64_t fuel;     /* once it is spent, only general forms are analysed */
  uint64_t escapes; /* of objects, so far */
  const Pointer *nothing, *unknown;
  const Holdings *escaped;
} Finder;

/* A point in the analysis of one instance. */
typedef struct Walk {
  Finder *finder;
  Instance *instance;
  Memory *memory;
  const Instr *instr;
  bool is_returning; /* to an unknown caller */
} Walk;

static inline Function *referred_function(Referent referent)
{
  return referent.symbol ? referent.symbol->function : NULL;
}

/* state.c: pointers, objects and escapes. */

/* A pointer under construction. A zeroed one points to nothing. */
typedef struct Gathering {
  uint32_t count, is_unknown;
  Referent referents[MOST_REFERENTS];
} Gathering;

void begin_states(Finder *finder);
/* What does not fit escapes. */
void add_referent(Walk *walk, Gathering *gathering, Referent referent);
void add_referents(Walk *walk, Gathering *gathering, const Pointer *pointer);
const Pointer *pointer_from(Finder *finder, const Gathering *gathering);
const Pointer *pointer_to(Finder *finder, Referent referent);
const Pointer *either_of(Walk *walk, const Pointer *left, const Pointer *right);

const Holdings *contents_in(const Memory *memory, unsigned object);
const Holdings *make_contents(Finder *finder, const Layout *layout, bool is_many, const Pointer *const *cells);
void set_contents(Walk *walk, unsigned object, const Holdings *contents);
/* Adds to the cell, or replaces it. The value escapes if the object has. */
void set_cell(Walk *walk, unsigned object, unsigned cell, const Pointer *value, bool replaces);
/* The object that an instruction makes; `rank` tells apart those of one layout. */
unsigned name_object(Walk *walk, const Instr *instr, const Layout *layout, unsigned rank);
/* If the object exists already, it now stands for both. */
void bring_into_being(Walk *walk, unsigned object, const Holdings *contents);
void assign_memory(Finder *finder, Memory *to, const Memory *from);
/* Returns whether `into` changed. */
bool join_memory(const Walk *walk, Memory *into, const Memory *from);

/* A reason that any other is better than. */
extern const char escapes_elsewhere[];
void escape_referent(Walk *walk, Referent referent, const char *how);
void let_escape(Walk *walk, const Pointer *pointer, const char *how);

/* access.c: addresses, loads and stores. */

const Pointer *pointer_of(Walk *walk, const Value *value);
const Pointer *follow_address(Walk *walk, const Instr *instr);
/* It, or a later place in the same array, or anything unknown. */
const Pointer *somewhere_from(Walk *walk, const Pointer *pointer);
/* Returns what a load gives. */
const Pointer *follow_access(Walk *walk, const Instr *instr);
/* Whether some of the bytes from there on may be a cell's. */
bool may_touch_cell(Walk *walk, const Pointer *address, int64_t size);

/* allocation.c: new objects. Each gives an unknown pointer where the object is not worth following. */

const Pointer *follow_slot(Walk *walk, const Instr *slot);
const Pointer *follow_allocation(Walk *walk, const Instr *instr);
/* A new block that the call returns, with the type that the caller gives it. */
const Holdings *give_type(Walk *walk, const Instr *call, const Holdings *block);
bool is_untyped(const Holdings *contents);

/* calls.c and summary.c. Each gives the result, or null if the call does not return. */

const Pointer *follow_call(Walk *walk, const Instr *call);
/* Sets `callee->instance`, or returns why not, which completes "because it is passed to 'f', which ...". */
const char *enter_callee(Walk *walk, Callee *callee, const Pointer **arguments, const Pointer **result);
/* Completes "because it ...". */
const char *passed_to(Finder *finder, const Function *callee, const char *which);
/* Whether the function may go on elsewhere while the call is under way: after `longjmp`, say. */
bool may_be_left(const Walk *walk, const Instr *call);

/* flow.c: instances. */

Subject *subject_for(Finder *finder, Function *function);
/* Lifts it if need be. Returns null, or what completes "because it ...". */
const char *why_not_followed(Finder *finder, Subject *subject);
Instance *new_instance(Finder *finder, Subject *subject, const Pointer *const *arguments, Memory input);
Instance *general_form(Finder *finder, Subject *subject);
/* Brings the callee up to date, now or later, and has the caller analysed again whenever its effect grows. */
void depend_on(Walk *walk, Instance *callee);
/* Analyses the general form of each root, and of each function that they lead to. */
void find_closures(Finder *finder, const ClosureRequest *request);

#endif
