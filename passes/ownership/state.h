/* What is known at one point of some of the paths through a function.

   Each value is a term: a range, perhaps a definition in other terms, and perhaps an object whose references are
   counted. Values that are equal share a term. Memory is a list of cells, each at an offset from a term. */
#ifndef AUTODIFF_STATE_H
#define AUTODIFF_STATE_H

#include "ir/ir.h"
#include "ownership/range.h"

/* A term's index in its state. */
typedef uint16_t Id;

enum { NO_TERM = 0, TERM_LIMIT = 1024, CELL_LIMIT = 256, SUSPICION_LIMIT = 8 };

typedef enum EventKind {
  EVENT_PARAMETER,
  EVENT_CONSUMED_PARAMETER,
  EVENT_CREATED,
  EVENT_LENT,
  EVENT_ITEM_LOADED,
  EVENT_LOADED,
  EVENT_RETAINED,
  EVENT_RELEASED,
  EVENT_CONSUMED,
  EVENT_STORED,
  EVENT_GIVEN_BACK,
  EVENT_OVERWRITTEN, /* in a local variable */
  EVENT_HOLDER_DIED
} EventKind;

/* An object's history, newest first. States share these, and never compare them. */
typedef struct Event {
  const struct Event *previous;
  EventKind kind;
  unsigned time;       /* grows along every path */
  const Instr *instr;  /* null on entry */
  const void *field;   /* that was loaded or stored, or null */
  const char *subject; /* the holder that died, or null */
} Event;

/* The branches that one of a state's paths took, newest first. */
typedef struct Turn {
  const struct Turn *previous;
  unsigned time;
  const Instr *branch;
  const Block *target;
} Turn;

typedef enum ObjectKind {
  OBJECT_NONE,   /* not followed, so never reported */
  OBJECT_MORTAL, /* dies with the last reference that the state knows of */
  OBJECT_LENT    /* outlives the function */
} ObjectKind;

typedef struct Object {
  const Event *history;
  const char *name;
  const Instr *access; /* a load or a store of it, to name it by if it has no name */
  Id keeper;           /* it lives at least as long as this one */
  uint8_t kind;        /* an ObjectKind */
  int8_t count;        /* of the function's own references; below zero, it owes some */
  int8_t spare;        /* references that it may end, but need not */
  bool is_kept;        /* by something that is not followed */
  bool is_dead, is_floating;
  bool is_doubted;   /* its count may be off by one, so no fault is found in it */
  bool owes_more;    /* a loop has handed it over more often than its count says */
  bool may_float;    /* it is new, and its type does not tell */
  bool was_used;     /* since its last event */
  bool was_released; /* and not merely handed over */
  bool was_sunk;     /* if the caller's reference was floating, that one has ended */
} Object;

/* A term's operation is one of the IR's, or one of these. */
enum {
  TERM_FREE = OP_COUNT, /* it has no definition */
  TERM_INDEXED,         /* an address at a variable offset */
  TERM_RELOADED,        /* from a stale cell, which had held the operand */
  TERM_PROPERTY,        /* the result of a call that gives the same each time */
  TERM_QUERY            /* the same, until an argument may have changed */
};

typedef struct Term {
  Range range;
  /* The Value that it is, if that is a slot, a symbol or a float; the Function of a property or a query. */
  const void *identity;
  Object object;
  Id left, right;
  uint8_t op, type;
  uint8_t depth;     /* of definitions and loads, which must stay finite in a loop */
  bool is_slot;      /* the address of a local variable */
  bool is_input;     /* of a helper: its caller has a term for it */
  bool is_exposed;   /* code that is not followed may have changed its cells */
  bool is_escaped;   /* and may again at any call, so no object is followed through them */
  bool is_forgotten; /* it went where it cannot be followed */
  bool was_changed;  /* some of its cells, by this function or another */
  bool opposes_zero; /* a status, of which any test is taken to tell it from zero */
} Term;

typedef struct Cell {
  int64_t offset;
  const void *field;
  Id base, value;
  Id initial; /* what a helper's caller had there, or NO_TERM */
  uint8_t type;
  bool is_written;
  bool is_stale; /* it may have changed since it was read */
} Cell;

typedef struct Finding Finding;

/* A wrong count on an object that is out of reach. It is a fault only if the path goes on to return. */
typedef struct Suspicion {
  const Finding *finding;
  Location lost; /* the next jump, once there has been one */
  /* Its own path's, once that has passed a `return` statement and been joined with another. */
  Location returning;
  const Turn *turns;
} Suspicion;

typedef struct State {
  Term *terms; /* the first is NO_TERM's, of which nothing is known */
  Cell *cells;
  Id *roots; /* the terms of the live values, in the plan's order */
  Id term_count;
  unsigned cell_count, root_count, suspicion_count;
  Suspicion suspicions[SUSPICION_LIMIT];
  const Turn *turns;
  Location returning; /* the last `return` statement that it passed */
  bool is_full;       /* a term or a cell did not fit, so the state is wrong */
  bool is_blurred;    /* a join at this point made it, and lost something */
  bool is_pending;    /* it has yet to be run */
} State;

/* These two have room to grow. Pass each state to `free`. */
State *new_state(void);
State *copy_state(const State *state);
/* Takes a state, and gives one with no room to grow. */
State *shrink_state(State *state);

Id add_term(State *state, Term term);
Id unknown_term(State *state, Type type);
Id constant_term(State *state, int64_t value);
/* NO_TERM if the state has none. */
Id find_identity(const State *state, const void *identity);
Cell *find_cell(const State *state, Id base, int64_t offset);
void add_cell(State *state, Cell cell);
/* Moves the last cell into its place. */
void remove_cell(State *state, Cell *cell);

static inline bool is_defined(const Term *term)
{
  return term->op != TERM_FREE;
}

/* A number and no more. */
static inline bool is_literal(const Term *term)
{
  return is_single(term->range) && !is_defined(term) && !term->identity;
}

static inline bool is_symbol(const Term *term)
{
  return term->identity && !is_defined(term) && !term->is_slot;
}

static inline const Symbol *symbol_of(const Term *term)
{
  return is_symbol(term) ? ((const Value *)term->identity)->symbol : NULL;
}

/* Null owns nothing. */
static inline bool is_followed(const Term *term)
{
  return term->object.kind != OBJECT_NONE && !is_zero(term->range);
}

/* The term that an address is an offset from, whether constant or not. */
static inline Id root_of(const State *state, Id id)
{
  while (state->terms[id].op == OP_OFFSET || state->terms[id].op == TERM_INDEXED)
    id = state->terms[id].left;
  return id;
}

/* Whether the function has put one of its references in this cell. */
static inline bool holds_reference(const State *state, const Cell *cell)
{
  return cell->is_written && !state->terms[cell->base].is_slot;
}

int count_stores(const State *state, Id object);

#define for_each_term(id, state) for (Id id = 1; id < (state)->term_count; id++)
/* The body may remove the current cell. */
#define for_each_cell(cell, state)                                                                                     \
  for (Cell *cell = (state)->cells + (state)->cell_count; cell > (state)->cells && (--cell, true);)

/* terms.c: arithmetic, and what a test tells. */

/* All that the term's own range and its definition tell. */
Range range_of(const State *state, Id id);
/* Whether the term's own range tells something that its type and its definition do not. */
bool is_informative(const State *state, Id id);
/* The same, or some term that is defined by it does. */
bool is_tested(const State *state, Id id);
/* `right` is NO_TERM for an operation of one operand. */
Id compute_term(State *state, unsigned op, Type type, Id left, Id right);
Id recall_term(State *state, unsigned op, const void *callee, Type type, Id left, Id right);
/* Narrows a term and those that define it. False if the path cannot happen. */
bool refine(State *state, Id id, Range range);

/* Whether each definition can still give what its term is known to be. */
bool is_consistent(const State *state);

/* join.c */

typedef enum Loss {
  LOSES_NOTHING,
  LOSES_MEMORY, /* how facts about memory and about expressions go together */
  LOSES_FACTS,  /* but every count that is not zero is still followed */
  LOSES_COUNTS
} Loss;

typedef struct Join {
  State *state; /* null if it would lose too much */
  Loss loss;
  bool is_wider[2]; /* than each of the two */
  bool forgets;     /* some object or variable */
  bool is_disjoint; /* some term tells the two apart */
} Join;

/* One state for the paths of two, which have the same roots. */
Join join_states(const State *left, const State *right, Loss limit);

#endif
