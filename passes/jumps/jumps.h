/* Coroutine-like regions: `setjmp` and its kin, context switches, and nonlocal gotos.

   No derivative passes through one. These passes on flat form confine each to calls that can run as they are, so that
   the rest of its function can be differentiated. */
#ifndef AUTODIFF_JUMPS_H
#define AUTODIFF_JUMPS_H

#include "ir/ir.h"

/* jumps.c. Removes the function's obstacle if it can, and marks the calls that run its regions. Returns whether it
   changed the body. */
bool confine_jumps(Function *function);

/* reach.c */
typedef struct JumpSearch {
  ValueList buffers; /* of the landings; a null one may be any */
  bool is_exposed;   /* code that cannot be read may know one of them */
  bool forks;
  Map harmless; /* the functions that need no second look */
} JumpSearch;

/* `landings` are the function's calls that return twice. */
JumpSearch begin_jump_search(Arena *arena, const Function *function, InstrList landings);
bool may_jump_back(JumpSearch *search, const Instr *instr);
bool switches_context(const Instr *instr);
/* Whether it is a direct call of a function with this in its name. */
bool has_name_part(const Instr *instr, const char *part);

/* gotos.c. Returns false, with nothing changed, if some goto to the function's labels cannot be followed. */
bool replace_nonlocal_gotos(Function *owner);
bool is_nonlocal_goto(const Instr *instr);

/* outline.c. Moves the blocks in the set to a new function, which it returns. None may return or be the entry. */
Function *outline_blocks(Function *function, const Map *moved, const Obstacle *obstacle);

#endif
