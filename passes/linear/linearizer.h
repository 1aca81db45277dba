/* The state of linearizing, and what every part of it uses. ad/linearize.h has the walk that calls those parts. */
#ifndef AUTODIFF_LINEARIZER_H
#define AUTODIFF_LINEARIZER_H

#include "analysis/regions.h"
#include "runtime/runtime.h"

/* One mode of one derivative. */
typedef struct Derivation {
  const Shadows *shadows;
  Regions regions;
  bool is_adjoint;                     /* then tangents are marked linear, and shadows outlive the forward sweep */
  FunctionList callees;                /* the linearized procedures */
  Map variants;                        /* the same, by procedure */
  Map static_offsets;                  /* of each static's shadow in their one block, by object */
  struct Keeping *keeping;             /* of memory for pullbacks, or null */
  bool has_needs;                      /* some pullback reads the program's memory */
  struct Checkpointing *checkpointing; /* or null */
  Map outlived;              /* for checkpoints: the slots and allocas that go on the tape, and the frees that wait */
  struct Supplier *supplier; /* of the bodies of rules */
  unsigned lanes;            /* of a tangent in several directions, or zero. Its shadows are so many times as large */
  bool is_structural;        /* these two as in a Request */
  const struct Trace *trace;
} Derivation;

/* For the transposer, or for lanes/widen.c. */
static inline bool marks_tangents(const Derivation *derivation)
{
  return derivation->is_adjoint || derivation->lanes;
}

/* How many times as large as its primal a shadow is. */
static inline unsigned magnification(const Derivation *derivation)
{
  return derivation->lanes ? derivation->lanes : 1;
}

/* An address in shadow memory, and whether there is anything there. Keeping the two apart keeps addresses affine. */
typedef struct Shadow {
  Value *address, *is_present;
} Shadow;

/* The work on one function. The maps are by the primal's values. */
typedef struct Linearizer {
  Derivation *derivation;
  const Shadows *shadows;
  const Activity *activity;
  Builder builder;
  bool is_primal; /* rather than a callee */
  bool is_in_team;
  Map values, tangents, shadow_of;
  Block *body;
  Instr *prologue; /* the last instruction that the shadows of shared statics must wait for, or null */
  Value *context, *statics;
  Value *wants_result;     /* if what the caller gets of our heap it gets only through `dresult`; else null */
  ValueList large_shadows; /* to free on return */
  Value *frame_mark;       /* in lanes, where the tape stood on entry, once an `alloca` has had its shadow there */
} Linearizer;

/* linearizer.c */
Linearizer begin_linearizing(Derivation *derivation, Function *function, bool is_primal);

const Writes *writes_with_shadows(Module *module, const Writes *primal);

Value *primal_of_value(const Linearizer *linearizer, Value *value);
/* Null if it is zero. */
Value *tangent_of(const Linearizer *linearizer, const Value *value);
Value *tangent_or_zero(const Linearizer *linearizer, const Value *value);
/* Marks a tangent as one, and returns it. */
Value *as_tangent(const Linearizer *linearizer, Value *value);

/* Makes a call whose first argument is the context, or a part of it, use that of the outermost call. Returns it. */
Instr *call_on_owner(const Linearizer *linearizer, Instr *call);

/* An integer that carries a float's bits has that float's tangent. */
static inline Type tangent_type(Type type)
{
  return is_float(type) ? type : type_size(type) == 4 ? TY_F32 : TY_F64;
}

/* slopes.c. Sets the tangents of a pure instruction's active results; `copy` is the instruction as emitted. */
void linearize_arithmetic(Linearizer *linearizer, const Instr *instr, const Instr *copy);

/* shadow.c */
/* A distance in a primal, as one in its shadow. */
Value *magnify(Linearizer *linearizer, Value *bytes);
Shadow shadow_of(Linearizer *linearizer, Value *pointer);
/* The shadow to access through a pointer, which for a static may be found from the address itself. */
Shadow locate_shadow(Linearizer *linearizer, Value *pointer);
void set_shadow(Linearizer *linearizer, const Value *pointer, Shadow shadow);
/* In memory and across calls a shadow is one pointer, null if absent. */
Value *pack_shadow(Linearizer *linearizer, Value *pointer);
Value *pack_located_shadow(Linearizer *linearizer, Value *pointer);
Shadow unpack_shadow(Linearizer *linearizer, const Value *pointer, Value *packed);
/* Stops an adjoint that was given a pointer to floats as its own shadow. */
void check_not_primal(Linearizer *linearizer, const Value *pointer, Value *packed);
/* Stores the shadow of a block beside where `posix_memalign` has put its address. */
void mirror_out_parameter(Linearizer *linearizer, Value *out, Value *shadow, Value *succeeded);
/* Whether an instruction, which may be null, reserves an inner adjoint's tape whose shadow is on that tape too. */
bool has_shadow_beside(const Linearizer *linearizer, const Instr *instr);
void linearize_access(Linearizer *linearizer, const Instr *access);

/* overlap.c. Stop a derivative whose caller passed pointers that overlap in ways that the analyses did not assume. */
void check_not_static(Linearizer *linearizer, const Value *pointer);
void watch_unlisted(Linearizer *linearizer, const Instr *access);
/* Emits a call of the user's code as it is. */
void watch_trusted(Linearizer *linearizer, const Instr *call);
/* A derivative is stored with no shadow at these bytes; and they are read with none, which stops if one was. */
void note_lost(const Linearizer *linearizer, Builder *builder, const Value *pointer, Value *size);
void check_lost(const Linearizer *linearizer, Builder *builder, const Value *pointer, Value *size, Value *message);
Value *stop_message(const Linearizer *linearizer, const char *problem);
Value *two_shadows_message(const Linearizer *linearizer, const Object *variable);
Value *build_is_within(Builder *builder, Value *pointer, Value *start, int64_t size);

#endif
