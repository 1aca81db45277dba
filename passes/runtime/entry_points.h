/* The functions by which a derivative in one unit passes through a public function of another.

   `f_adjoint` would not do, as it runs `f` and its reverse together. An entry point takes the caller's context, and
   then each parameter of `f`, followed by a tangent or a nullable shadow if it is listed. The results are `f`'s,
   followed likewise. The forward half has no tangents, and also returns a record. The reverse half takes that record
   and the seed, and returns the adjoints of the listed scalars. */
#ifndef AUTODIFF_ENTRY_POINTS_H
#define AUTODIFF_ENTRY_POINTS_H

#include "ir/ir.h"

/* Users keep objects. Raise the version with any change to the signatures, the context, support/sharing.h or
   support/callbacks.h, and keep emitting and calling the old names. */
#define ENTRY_PREFIX "autodiff_v1"

/* What a unit offers of one function. */
typedef struct Export {
  Rules *entries;
  bool is_light;            /* nothing suggests that they will be called, so they are not worth much compile time */
  const char *reason;       /* why they were withheld, or null */
  Function *refusal;        /* then this is defined in their place, and stops the program with the reason */
  const char *unrepeatable; /* why no checkpointed loop of another unit may call them, or null */
  Function *callback;       /* if they are for calls of this function through pointers; see callbacks.h */
  bool has_indirect_calls, dispatches; /* with unknown targets; and they are taken to go to callbacks */
} Export;

/* Returns the primal of such an offer, whose `entries` come with the function's declared types. */
Function *wrap_callback(Function *function, Export *offer);

/* Fills in the three functions, with no bodies. They are weak until a call requires them. */
void declare_entry_points(Function *primal, Rules *rules);
Function *declare_refusal(Function *primal, const Rules *rules);

/* Null unless it is a linearized call of another unit's function. */
const Rules *rules_behind(const Instr *instr);

/* The listed positions, as in "1_3", which every name holds, so that units that disagree fail to link. */
const char *listing_of(const Function *primal, const Rules *rules);
/* A symbol that exists with the entry points. The linker's complaint about it is a message to the user. */
const char *marker_name(const Function *primal, const Rules *rules);
bool is_required(const Rules *rules);
/* A derivative can do without them, but then gets memory with no shadow. The linker warns if they were withheld. */
void wish_for_entry_points(const Function *primal);
bool is_wished_for(const Function *primal);
/* Another marker, which exists if a checkpointed loop may call the entry points. */
const char *repeatable_marker_name(const Function *primal, const Rules *rules);
void require_repeatable(const Function *primal);
bool must_be_repeatable(const Function *primal);

/* Whether a scalar parameter or result of this type has a tangent beside it, rather than a shadow or nothing. */
static inline bool has_tangent(ParameterRole role, Type type)
{
  return role == ROLE_LISTED && type != TY_PTR;
}

#endif
