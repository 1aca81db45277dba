/* Which objects need shadows, and which procedures need derivatives. */
#ifndef AUTODIFF_SHADOWS_H
#define AUTODIFF_SHADOWS_H

#include "analysis/activity.h"

typedef struct Shadows {
  const Activity *activity;
  bool *is_shadowed;  /* by object */
  Map differentiated; /* procedures */
  Map float_pointers; /* the pointers that active floats are addressed from */
  Map updates;        /* the loads whose value only goes back where it was, as in `+=`, and so is not read back */
  Span read_back;     /* from the first store of a derivative to listed memory, to the last load of one */
  Span unlisted;      /* from the first varied store to unlisted memory, to the last load that might read it back */
  bool has_messenger; /* see analysis/exchanges.h */
} Shadows;

Shadows *find_shadows(const Activity *activity);

/* Whether a pointer may have a shadow, and whether it must. */
bool has_shadow(const Shadows *shadows, const Value *pointer);
bool always_has_shadow(const Shadows *shadows, const Value *pointer);

/* Whether a target is a static whose shadow has to be found from the address at each access. */
bool is_located(const Shadows *shadows, Target target);
/* Whether an access through the pointer may touch a shadow, by either route. */
bool reaches_shadow(const Shadows *shadows, const Value *pointer);

/* Whether the caller could have a pointer into a variable of the unit. */
bool is_known_to_caller(const Program *program, const Object *object);

/* Whether a store may leave a derivative in unlisted memory, or a load may find one there through another pointer. */
bool is_watched(const Shadows *shadows, const Instr *access);

bool may_point_to(const PointsTo *points_to, const Value *pointer, ObjectKind kind);
bool may_fill_pointers(const PointsTo *points_to, const Instr *fill);

/* Whether a call with rules is given memory that may have a shadow. */
bool lends_listed_memory(const Activity *activity, const Instr *call);

/* Whether an instruction has a part in the derivative. */
bool is_differentiated(const Shadows *shadows, const Instr *instr);
bool needs_derivative(const Shadows *shadows, const Procedure *procedure);

/* Whether a store is to memory of ours that holds a float at one time and a pointer at another. */
bool stores_to_mixed_cell(const Shadows *shadows, const Instr *store);

#endif
