/* What may change or end the memory that a pullback reads, between the call and the pullback. */
#ifndef AUTODIFF_RULES_CHANGES_H
#define AUTODIFF_RULES_CHANGES_H

#include "analysis/loans.h"
#include "analysis/regions.h"

typedef enum ChangeKind {
  CHANGE_BY_ACCESS,
  CHANGE_BY_CALL, /* of no known extent */
  CHANGE_BY_FREE, /* or by the end of a variable-length array */
  CHANGE_BY_MOVE  /* memory ends in a way that cannot be put off */
} ChangeKind;

typedef struct Change {
  ChangeKind kind;
  const Instr *instr;
  Target target;
  const Value *pointer; /* that leads straight there, or null */
  bool is_doubtful;     /* it would have to go past a `const`, or write integers over floats */
} Change;

typedef LIST_OF(Change) ChangeList;

/* Memory as a call leaves it. */
typedef struct Need {
  const Instr *call;
  Target target;
  unsigned types; /* a bit for each Type that may be read there */
} Need;

typedef LIST_OF(Need) NeedList;

typedef enum Meeting {
  MEETS_NEVER,
  MEETS_IF_ALIASED, /* only if the derivative's caller passes memory that overlaps */
  MEETS
} Meeting;

ChangeList find_changes(const Shadows *shadows);

/* Adds all that one operand of a call with rules leads to, but for constants and a value's own bytes. */
void add_needs(NeedList *needs, const PointsTo *points_to, const Instr *call, unsigned operand);

/* Whether the change may come after the call, and whether it may then touch what is needed. */
bool may_follow(const Program *program, const Change *change, const Need *need);
Meeting meeting_of(const Regions *regions, const Change *change, const Need *need);

/* Whether the frame that holds an instruction lasts through the reverse sweep. */
bool has_lasting_frame(const Program *program, const Instr *instr);

/* Whether code of other units may change the object before the reverse sweep gets here. */
bool is_at_callers_mercy(const Program *program, const Object *object);

static inline bool is_constant(const Object *object)
{
  return object->symbol && object->symbol->is_constant;
}

#endif
