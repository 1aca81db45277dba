/* What each pointer may point to: inclusion-based, field-sensitive, and blind to order. */
#ifndef AUTODIFF_POINTSTO_H
#define AUTODIFF_POINTSTO_H

#include "analysis/place.h"
#include "analysis/program.h"

typedef enum ObjectKind {
  OBJECT_STACK,
  OBJECT_HEAP,
  OBJECT_STATIC,
  OBJECT_LISTED,   /* the caller's, with a shadow from the caller */
  OBJECT_UNLISTED, /* the caller's, or behind a global pointer */
  OBJECT_UNKNOWN   /* whatever unknown code returns, which may be any object that it has been given */
} ObjectKind;

typedef struct Object Object;

typedef struct Target {
  Object *object;
  Place place;
  const Instr *blind; /* if not null, where the pointer passed without its shadow */
} Target;

typedef LIST_OF(Target) TargetList;

typedef struct PointerCell {
  Place place;
  TargetList targets;
  bool is_stored;       /* by the program, with no `is_exact` */
  bool is_integer;      /* some pointer is put there as an integer or as bytes */
  bool has_entry_value; /* `targets` has what was there on entry */
  InstrList definers;   /* the stores that name this very cell, and so replace that */
} PointerCell;

struct Object {
  ObjectKind kind;
  unsigned id;
  unsigned last_seen_at; /* its place in the set last searched: only a hint */
  const char *name;      /* the variable or parameter that it is, or is reached from; may be null */
  const Shape *shape;    /* as declared, or null */
  const Instr *made_by;
  Symbol *symbol;
  Object *parent; /* what pointed to it on entry */
  LIST_OF(PointerCell *) pointers;
  unsigned accessed_types;       /* a bit for each Type */
  bool is_private;               /* see Parameter */
  bool is_detached;              /* unlisted memory that is another object, seen through `no_derivative` */
  bool is_improbable;            /* unlisted memory behind a static pointer that is seen to lead to variables */
  bool is_readable, is_writable; /* by unknown code */
  bool is_trusted;               /* unknown code could write it but hardly would, which is checked at run time */
  unsigned writable_from;        /* on the clock of program.h */
  bool has_writable_parts;       /* unknown code may write what it points to, since `const` is shallow */
  bool is_written;               /* by the program */
  bool is_published;             /* its address is stored in memory that we do not own */
  bool is_output;                /* ours, but the caller gets it through a listed parameter or the result */

  bool is_linked;       /* it also stands for the nodes that it leads to */
  bool is_plain_struct; /* behind a pointer whose shadow other units fill in, but the user need not */
  bool is_plain_bytes;  /* the same for a pointer to bytes; see untyped.h */

  /* See loans.h. */
  bool is_lent;              /* to a listed parameter */
  bool is_kept;              /* code that is not here may use it, with its shadow, at any later time */
  bool is_shared;            /* a static that is kept, and whose shadow all units find by its address */
  bool is_rewired;           /* such code may store pointers in it, with their shadows */
  bool may_be_set_up;        /* a rule could do that, and is taken to if nothing else does */
  bool has_foreign_pointers; /* such code may store pointers in it, with no shadows */
  bool is_watched;           /* another unit may store derivatives in it, with no shadow */
};

typedef struct PointsTo {
  Program *program;
  LIST_OF(Object *) objects;
  Object *unknown;
  Map targets, objects_by_source;
  bool changed, has_settled;
  bool has_callbacks;      /* the program hands out a function's address, or calls through one */
  bool may_be_called_back; /* by unknown code that the program calls */
  bool has_open_switch;    /* to a context that the program did not make */
  bool may_be_named;       /* that code is no system library, and so may know the unit's public names */
  bool trusts_callees;     /* see find_callees */
} PointsTo;

PointsTo *find_points_to(Program *program);

/* The same, but an indirect call with known callees does nothing, as if they had all been peeled off it. */
PointsTo *find_callees(Program *program);
bool has_known_callees(const PointsTo *points_to, const Instr *call);

/* An integer has targets if it was made from a pointer. */
TargetList targets_of(const PointsTo *points_to, const Value *value);

/* The object that a slot, an alloca or an allocating call makes. */
Object *object_made_by(const PointsTo *points_to, const Instr *instr);

/* Whether it runs code that we know nothing of, which may use any object that such code was ever given. Code that
   never returns, or that is known to touch only its operands, does not count. */
bool is_unknown_code(const Program *program, const Instr *instr);

/* Whether unknown code may have been given an object to write by the time that an instruction runs. */
bool is_writable_at(const Program *program, const Object *object, const Instr *instr);

/* The letter that libc.def would have for an operand of a call or an opaque statement with no body here. */
char operand_use(const Instr *instr, unsigned operand);

/* Whether code that is not part of the program takes the variable's address. */
bool is_address_taken_elsewhere(const Program *program, const Symbol *symbol);

/* Whether it is what a listed parameter leads to on entry. */
bool is_behind_parameter(const Object *object);

/* Whether it is a struct that another unit may have made, and so may start a larger block with floats in it. */
bool may_be_extended_elsewhere(const Program *program, const Object *object);

/* A static's shadow is found from its address, so a pointer to one never needs its own. */
static inline bool has_lost_shadow(Target target)
{
  return target.blind && !target.object->symbol;
}

/* Whether a phantom store is the pointer, or the double after it, that stand for the same bytes of a union. */
bool is_overlaid(const Instr *store);

static inline bool can_hold_shadows(const Object *object)
{
  return object->kind <= OBJECT_LISTED;
}

static inline bool is_ours(const Object *object)
{
  return object->kind <= OBJECT_STATIC;
}

#endif
