/* The support code that derivatives call, which runtime.ir defines.

   A context belongs to one outermost call of a derivative, and lives on its stack. Sizes are i64. No function returns
   null for want of memory: it stops the program. */
#ifndef AUTODIFF_RUNTIME_H
#define AUTODIFF_RUNTIME_H

#include "../../support/context.h"
#include "ir/build.h"

enum {
  CONTEXT_BYTES = 416, /* aligned to TAPE_ALIGNMENT */
  STEP_BYTES = 64
};

typedef enum Routine {
  /* (context, first chunk, its size). The chunk may be null and empty. A few stores, which GCC inlines. */
  RT_BEGIN,
  /* (context). Frees what was deferred and the shadows that `shadow_on_heap` still owns, and gives the tape's chunks
     to the cache for the next call. A few tests, which GCC inlines, when there is none of these. */
  RT_END,
  /* (context, size) -> uninitialized tape memory that never moves. The size is a multiple of TAPE_ALIGNMENT. */
  RT_RESERVE,
  /* (context, mark). Takes back all that was reserved since `mark`, a reservation of no bytes. */
  RT_REWIND,
  /* (context, size, escapes: bool) -> a zeroed shadow block, for a tangent. One that escapes comes straight from
     calloc, and is the user's to free if it is still there at the end. */
  RT_SHADOW_ON_HEAP,
  /* The same for an adjoint. One that does not escape is on the tape. */
  RT_SHADOW_ON_TAPE,
  /* (context, shadow, search: bool) -> the size of a block from either of the two. Without `search` it must be a
     block that does not escape; with it, any pointer will do, and one that is no such block has size zero. Null has
     size zero. */
  RT_SHADOW_SIZE,
  /* (context, shadow, search: bool). Frees a block from `shadow_on_heap`; ignores null, and with `search` any other
     pointer. */
  RT_SHADOW_FREE,
  /* (context, shadow). If it is an escaping block from `shadow_on_tape`, frees it at the end. */
  RT_SHADOW_RETIRE,
  /* (context, visit, state). Calls `visit(state, block, size)` for each shadow block but those that the user owns. */
  RT_VISIT_SHADOWS,
  /* (context, block). Frees a block of the C library's at the end. */
  RT_DEFER_FREE,
  /* (context, room for STEP_BYTES, is_rerun: bool). Starts a step of a checkpointed loop. One that is run again
     forgets the lost derivatives, which its first run was checked for. */
  RT_ENTER_STEP,
  /* (context, that room). Ends the shadows that the step made, frees what it deferred, and takes back its tape. */
  RT_LEAVE_STEP,
  /* (context, start, size). Adds to the list of ListedBlock in support/footprint.h. */
  RT_LIST_BLOCK,
  /* (context) -> that list. */
  RT_LISTED_BLOCKS,
  /* (context) -> where it keeps the messenger of rules/mpi_messenger.h, which is null at first. */
  RT_MESSENGER_HOME,
  /* (context). Closes that, if there is one. */
  RT_CLOSE_MESSENGER,
  /* (context, range: i64 below LOST_RANGES, address, size). A derivative was stored behind a null shadow: widens that
     range to cover these bytes. */
  RT_NOTE_LOST,
  /* (context, address, size, message). Stops if these bytes meet a range. One test, inlined, if none was noted. */
  RT_CHECK_LOST,
  /* (message). Writes "libautodiff: ", the message and a newline to standard error, and aborts. */
  RT_STOP,
  RT_COUNT
} Routine;

/* Parses runtime.ir on first use. */
Function *runtime_function(Module *module, Routine routine);
/* A call that is marked as writing none of the program's memory. */
Instr *build_runtime_call(Builder *builder, Routine routine, unsigned count, Value *const *arguments);
#define call_runtime(builder, routine, ...)                                                                            \
  build_runtime_call(builder, routine, sizeof((Value *[]){__VA_ARGS__}) / sizeof(Value *), (Value *[]){__VA_ARGS__})
/* RT_COUNT if it is not one. */
Routine routine_of(const Function *function);

/* Tape memory for any number of bytes. */
Value *build_reservation(Builder *builder, Value *context, Value *bytes);
Value *build_aligned_reservation(Builder *builder, Value *context, Value *bytes, int64_t alignment);

/* Rewrites each `stop_if` as a call under a branch. */
void expand_stops(Function *function);

/* Functions that nothing calls, but that must be emitted if `function` is: the destructor that empties the cache. */
FunctionList runtime_companions(const Function *function);

#endif
