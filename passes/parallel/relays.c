/* Run a region's threads one at a time, if it calls code whose derivative is not safe in a team.

   That is a function of another file, which was differentiated with no thought of threads; a pullback, which adds to
   shadows as it pleases; and whatever puts memory back. support/relay.c passes a baton round, and the exact order is
   reversed.

   Needs:  the plan of rules/keeping.h.
   Leaves: around each call that may wait, calls that put the baton down and take it up, and a linear call. */
#include "parallel/parallel.h"

#include "analysis/library.h"
#include "carried/carried.h"
#include "parallel/calls.h"
#include "remark.h"
#include "rules/keeping.h"
#include "rules/methods.h"

static bool adds_to_shared_shadow(const Derivation *derivation, const Instr *call)
{
  for (unsigned i = 1; i < call->operands.count; i++) {
    LoanList loans = is_listed_operand(call, i) ? loans_of(derivation->regions.points_to, call, i) : (LoanList){0};
    for_each (loan, loans)
      if (derivation->shadows->is_shadowed[loan.target.object->id] &&
          derivation->regions.by_object[loan.target.object->id]->is_visible)
        return true;
  }
  return false;
}

/* Null if it needs no relay. */
static const char *reason_for_relay(const Derivation *derivation, const Instr *instr)
{
  bool has_rules = rules_of(instr) && is_differentiated(derivation->shadows, instr);
  if (has_rules && is_imported_call(instr))
    return "this call's derivative is in another file";
  if (has_rules && derivation->is_adjoint && adds_to_shared_shadow(derivation, instr))
    return "this call's pullback adds to shadows that other threads may add to";
  if (derivation->is_adjoint && instr->checkpoints)
    return "this checkpointed code puts memory back";
  if (derivation->keeping && map_get(&derivation->keeping->measures, instr))
    return "this changes memory that a pullback has to see as it was";
  return NULL;
}

static const Instr *find_cause(const Derivation *derivation, const Procedure *procedure, Map *seen)
{
  if (!procedure || !map_add(seen, procedure))
    return NULL;
  for_each_nested (instr, procedure->copy->body) {
    const Procedure *callee = called_procedure(derivation->shadows->activity->program, instr);
    const Instr *cause = reason_for_relay(derivation, instr) ? instr : find_cause(derivation, callee, seen);
    if (cause)
      return cause;
  }
  return NULL;
}

void plan_relays(const Derivation *derivation)
{
  Program *program = (Program *)derivation->shadows->activity->program;
  program->has_relays = false;
  for_each (procedure, program->procedures) {
    const Instr *cause = procedure->is_body ? find_cause(derivation, procedure, &(Map){.arena = program->arena}) : NULL;
    procedure->is_relayed = cause != NULL;
    program->has_relays |= procedure->is_relayed;
    if (cause)
      remark_missed(program->module, cause->location, "the %s runs a parallel region's threads one at a time: %s",
                    derivation->is_adjoint ? "adjoint" : "tangent", reason_for_relay(derivation, cause));
  }
}

/* An entry point may be called from another file's relay. */
static bool may_be_in_relay(const Linearizer *linearizer)
{
  const Program *program = linearizer->activity->program;
  return program->module->host->has_openmp && (program->is_exported || (program->has_relays && linearizer->is_in_team));
}

/* Other known functions may make shadows, for which they need the baton. */
static bool may_wait(const Linearizer *linearizer, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  if (known)
    return known->flags & (WAITS | IS_BARRIER | IS_ATOMIC | DEALS_CHUNKS);
  return instr->op == OP_CALL && !instr->launcher && (!instr->writes || instr->writes->all_visible) &&
         !is_differentiated(linearizer->shadows, instr) && !users_rules_of(instr);
}

static Instr *copy_of_call(const Linearizer *linearizer, const Instr *call)
{
  const Builder *builder = &linearizer->builder;
  const Value *callee = primal_of_value(linearizer, operand_of(call, 0));
  Instr *copy = builder->before ? builder->before->previous : builder->block->last;
  while (copy && (copy->op != OP_CALL || operand_of(copy, 0) != callee))
    copy = copy->previous;
  return copy;
}

void pass_baton(Linearizer *linearizer, const Instr *instr)
{
  int locks = locks_taken(instr);
  Instr *call =
      may_be_in_relay(linearizer) && (locks || may_wait(linearizer, instr)) ? copy_of_call(linearizer, instr) : NULL;
  if (!call)
    return;
  Builder before = builder_before(linearizer->builder.module, call), after = builder_after(before.module, call);
  if (locks) {
    ordering(call_support(&before, "count_lock", linearizer->context, const_int(before.module, TY_I32, locks)));
    return;
  }
  Value *team = result_of(ordering(call_support(&before, "relay_of", linearizer->context)));
  Value *leg = result_of(ordering(call_support(&before, "end_leg", team)));
  ordering(call_support(&after, "begin_leg", team));
  if (linearizer->derivation->is_adjoint)
    ordering(call_support(&after, "go_back_to_leg", team, leg))->is_linear = true;
}
