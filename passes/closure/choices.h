/* Which instances become clones, and which trampolines go. */
#ifndef AUTODIFF_CHOICES_H
#define AUTODIFF_CHOICES_H

#include "closure/finder.h"

typedef struct Choice {
  const char *why_rejected; /* completes "because it ..."; null unless it needs a clone and gets none */
  bool is_useful;           /* some call in it is edited */
  const void *kind;         /* the same for instances whose edits are the same */
  bool runs;                /* in some version */
  bool is_exposed;          /* to callers that are not followed */
  bool is_written;          /* its edits are made */
} Choice;

/* Why a trampoline stays. */
typedef struct Keeping {
  Location location;
  const char *how; /* completes "because it ..." */
  bool is_cause;
} Keeping;

typedef struct Chooser {
  Finder *finder;
  const ClosureRequest *request;
  Map choices, kept; /* by instance; by nested function, to its Keeping */
  Map in_place;      /* by subject, the kind that is written in the function's own body */
  FunctionList nested;
  InstanceList running; /* callers first */
  bool changed;
} Chooser;

/* choices.c */
void make_choices(Chooser *chooser);
Choice *choice_of(Chooser *chooser, const Instance *instance);
bool is_edited(Chooser *chooser, const Instance *instance, const Call *call);
/* Whether it has a version of its own, other than the general form. */
bool is_specialized(Chooser *chooser, const Instance *instance);
/* The functions that its input holds, each once. */
FunctionList functions_given_to(Arena *arena, const Instance *instance, bool only_closures);

/* kinds.c */
void find_kinds(Chooser *chooser);

/* remarks.c */
void explain_choices(Chooser *chooser);

#endif
