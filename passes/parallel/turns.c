/* Let a checkpointed loop run its parallel regions again. support/turns.c makes each run like the first.

   Sums in a loop of their own take no turns, which would serialize it. Their order changes only how they round. */
#include "parallel/parallel.h"

#include "analysis/library.h"
#include "carried/carried.h"
#include "parallel/calls.h"

#include <string.h>

enum { BEGINS = 1 << 0, ENDS = 1 << 1 };

static const char *const choosers[] = {"GOMP_single_start", "GOMP_sections_start", "GOMP_sections_next"};

static bool is_barrier(const Instr *instr)
{
  return known_callee(instr) && (known_callee(instr)->flags & IS_BARRIER);
}

static bool is_frequent(const Instr *sum)
{
  const Instr *loop = sum->parent->owner;
  while (loop && !is_loop(loop))
    loop = loop->parent->owner;
  if (!loop)
    return false;
  for_each_nested (instr, loop->blocks[0])
    if (is_barrier(instr))
      return false;
  return true;
}

/* OpenMP's locks and ordered loops have none: a thread might wait for another that waits for its turn. */
static unsigned ends_of_turn(const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  if (!known)
    return instr->access.is_sum && !is_frequent(instr) ? BEGINS | ENDS : 0;
  const char *name = direct_callee(instr)->symbol->name;
  if (known->flags & (IS_ATOMIC | DEALS_CHUNKS))
    return strstr(name, "_ordered_") ? 0 : BEGINS | ENDS;
  for (unsigned i = 0; i < countof(choosers); i++)
    if (strcmp(name, choosers[i]) == 0)
      return BEGINS | ENDS;
  return locks_taken(instr) > 0 ? BEGINS : locks_taken(instr) < 0 ? ENDS : 0;
}

bool takes_turn(const Instr *instr)
{
  return ends_of_turn(instr) != 0;
}

/* With no team, an atomic operation or a critical section is for threads that the derivative does not know, and so
   may any construct be in an entry point. */
bool is_repeatable_construct(const Program *program, const Instr *instr)
{
  if (!is_atomic_float(instr) && !ends_of_turn(instr) && !is_barrier(instr) && !is_swap(instr))
    return false;
  bool is_atomic = is_atomic_float(instr) || locks_taken(instr) || (known_callee(instr)->flags & IS_ATOMIC);
  return procedure_of(program, instr)->is_in_team || (!is_atomic && !program->is_exported);
}

static Instr *call_on_count(Builder *builder, const char *name, Value *count)
{
  static const Writes nothing = {.always_returns = true};
  Instr *call = call_support(builder, name, count);
  call->writes = &nothing;
  return call;
}

static bool may_take_turns(const Linearizer *linearizer)
{
  return linearizer->derivation->checkpointing && linearizer->is_in_team;
}

static bool repeats_teams(const Linearizer *linearizer, const Instr *instr)
{
  return instr->checkpoints && linearizer->derivation->checkpointing && linearizer->activity->program->has_teams;
}

void begin_turn(Linearizer *linearizer, const Instr *instr, bool is_ordered_sum)
{
  Builder *builder = &linearizer->builder;
  if (may_take_turns(linearizer) && (is_ordered_sum || (ends_of_turn(instr) & BEGINS)))
    ordering(call_support(builder, "await_turn", linearizer->context));
  if (!repeats_teams(linearizer, instr))
    return;
  Value *count = build_reservation(builder, linearizer->context, build_i64(builder, sizeof(int)));
  map_put(&linearizer->values, instr, count);
  call_on_count(builder, "note_thread_count", count);
  call_on_count(builder, "swap_thread_count", count)->is_linear = true;
}

void end_turn(Linearizer *linearizer, const Instr *instr, bool is_ordered_sum)
{
  Builder *builder = &linearizer->builder;
  if (may_take_turns(linearizer) && (is_ordered_sum || (ends_of_turn(instr) & ENDS)))
    ordering(call_support(builder, "pass_turn", linearizer->context));
  if (repeats_teams(linearizer, instr))
    call_on_count(builder, "swap_thread_count", map_get(&linearizer->values, instr))->is_linear = true;
}
