/* Mirror the places where the threads of a team synchronize.

   Whatever had to happen before something in the forward sweep has to happen after it in the reverse one. A barrier is
   its own mirror. For all else a thread takes a numbered ticket, before it may let another go on and after it may have
   waited for one, and the reverse sweep hands the tickets back in the opposite order. That serves critical sections,
   locks, ordered loops, flushes, and code of which nothing is known.

   Needs:  regions, with the shared ones visible, so that no access to them moves across these calls.
   Leaves: in an adjoint, linear calls, which the reverse sweep makes. */
#include "parallel/parallel.h"

#include "analysis/library.h"
#include "analysis/loans.h"
#include "carried/carried.h"
#include "parallel/calls.h"

/* Sums commute with each other, but not with the other atomic operations. */
static bool is_ordered_sum(const Linearizer *linearizer, const Instr *instr)
{
  if (!instr->access.is_sum || !linearizer->is_in_team || !is_differentiated(linearizer->shadows, instr))
    return false;
  for_each (procedure, linearizer->activity->program->procedures)
    for_each_nested (other, procedure->copy->body)
      if (procedure->is_in_team && other->access.is_volatile && !other->access.is_sum &&
          may_share_memory(instr, other) && is_differentiated(linearizer->shadows, other))
        return true;
  return false;
}

/* Which of IS_BARRIER, WAITS and WAKES hold. A differentiated callee answers for itself. */
static unsigned ways_of(const Linearizer *linearizer, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  const Procedure *callee = called_procedure(linearizer->activity->program, instr);
  if (known && (known->flags & IS_BARRIER))
    return IS_BARRIER;
  if (!linearizer->is_in_team || (!instr->launcher && (!instr->writes || !instr->writes->all_visible)))
    return 0;
  if ((rules_of(instr) && is_differentiated(linearizer->shadows, instr)) ||
      (callee && !instr->launcher && needs_derivative(linearizer->shadows, callee)) || is_relaxed(instr))
    return 0;
  return known && (known->flags & (WAITS | WAKES)) ? known->flags & (WAITS | WAKES) : WAITS | WAKES;
}

static void take_ticket(Linearizer *linearizer)
{
  Builder *builder = &linearizer->builder;
  if (!linearizer->derivation->is_adjoint) {
    ordering(call_support(builder, "share_lost", linearizer->context));
    return;
  }
  Value *ticket = result_of(ordering(call_support(builder, "take_ticket", linearizer->context)));
  ordering(call_support(builder, "return_ticket", linearizer->context, ticket))->is_linear = true;
}

static void meet_team(Linearizer *linearizer)
{
  Builder *builder = &linearizer->builder;
  ordering(call_support(builder, "meet_team", linearizer->context,
                        stop_message(linearizer, "threads that it did not start meet at a barrier; differentiate a "
                                                 "function that holds the whole parallel region")));
  if (linearizer->derivation->is_adjoint && linearizer->is_in_team)
    ordering(call_support(builder, "meet_crew", linearizer->context))->is_linear = true;
}

void synchronize_before(Linearizer *linearizer, const Instr *instr)
{
  unsigned ways = ways_of(linearizer, instr);
  bool is_ordered = is_ordered_sum(linearizer, instr);
  begin_turn(linearizer, instr, is_ordered);
  if (is_ordered)
    build_atomic_start(&linearizer->builder);
  if (is_ordered || (ways & WAKES))
    take_ticket(linearizer);
  if (ways & IS_BARRIER)
    meet_team(linearizer);
}

void synchronize_after(Linearizer *linearizer, const Instr *instr)
{
  unsigned ways = ways_of(linearizer, instr);
  bool is_ordered = is_ordered_sum(linearizer, instr);
  pass_baton(linearizer, instr);
  if (is_ordered || (ways & WAITS))
    take_ticket(linearizer);
  if (is_ordered)
    build_atomic_end(&linearizer->builder);
  end_turn(linearizer, instr, is_ordered);
  if ((ways & IS_BARRIER) && linearizer->is_in_team)
    ordering(call_support(&linearizer->builder, "share_lost", linearizer->context));
}
