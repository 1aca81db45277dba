/* Decide how the memory of each checkpointed loop will be there when the reverse sweep runs the loop again.

   What a step makes ends with it, or is in the pool. All else that it touches must outlive the forward sweep, so frames
   go on the tape and frees wait. The first run finds out which bytes those are, but for a call whose body is not
   followed, all of each object that it is given is saved.

   Needs:  regions, and the plan of rules/keeping.h.
   Leaves: each procedure that such a loop calls marked as needing a derivative. */
#include "checkpoint/plan.h"

#include "analysis/library.h"
#include "analysis/exchanges.h"
#include "rules/keeping.h"
#include "rules/methods.h"
#include "rules/reach.h"

typedef LIST_OF(Object *) ObjectList;

typedef struct Planner {
  Repetition repetition;
  Derivation *derivation;
  const Program *program;
  const PointsTo *points_to;
  ChangeList changes;
  Map touched; /* the objects from outside the loop */
  ObjectList objects;
} Planner;

typedef LIST_OF(Planner *) PlannerList;

static void collect(Repetition *repetition, const Block *block, bool returns)
{
  const Program *program = repetition->checker->program;
  returns = returns && block->last->op != OP_UNREACHABLE && !calls_mpi_abort(block);
  for_each_instr (instr, block) {
    map_add(&repetition->inside, instr);
    if (returns)
      list_push(program->arena, repetition->instrs, instr);
    for_each_owned_block (inner, instr)
      collect(repetition, inner, returns);
    const Procedure *callee = returns ? called_procedure(program, instr) : NULL;
    if (callee && map_add(&repetition->inside, callee))
      collect(repetition, callee->copy->body, true);
  }
}

Repetition begin_repetition(Checker *checker, Derivation *derivation, const Instr *loop)
{
  Map empty = {.arena = checker->program->arena};
  Repetition repetition = {checker, derivation, loop, {0}, empty, empty};
  collect(&repetition, loop ? loop->blocks[0] : checker->program->procedures.items[0]->copy->body, true);
  return repetition;
}

static bool is_inside(const Planner *planner, const void *instr)
{
  return map_get(&planner->repetition.inside, instr) != NULL;
}

static bool is_made_inside(const Planner *planner, const Object *object)
{
  return ends_with_step(&planner->repetition, object);
}

static const char *name_of(const Planner *planner, const Object *object)
{
  return quoted(planner->repetition.checker, object->name, "memory");
}

/* These return whether they refused. */

/* What the steps touch. */

static bool touch(Planner *planner, const Instr *instr, Object *object)
{
  if (is_made_inside(planner, object) || is_constant(object) || !map_add(&planner->touched, object))
    return false;
  list_push(planner->program->arena, planner->objects, object);
  const KnownFunction *known = object->made_by ? known_callee(object->made_by) : NULL;
  if (object->kind != OBJECT_STATIC && is_at_callers_mercy(planner->program, object))
    return refuse_repeating(&planner->repetition, instr,
                            "it uses %s, which the caller may have freed by then; copy that to a local or heap array, "
                            "or differentiate this function by itself",
                            name_of(planner, object));
  return known && (known->flags & REUSES_MEMORY) &&
         refuse_repeating(&planner->repetition, instr,
                          "it uses %s, which belongs to a derivative that has ended by then; remove the checkpoint",
                          name_of(planner, object));
}

static bool touch_through(Planner *planner, const Instr *instr, const Value *pointer)
{
  TargetList targets = targets_of(planner->points_to, pointer);
  for_each (target, targets)
    if (touch(planner, instr, target.object))
      return true;
  return false;
}

/* By then its shadow holds adjoints, which running the write again would clear. */
static bool check_shadow_write(const Planner *planner, const Instr *write)
{
  const Shadows *shadows = planner->derivation->shadows;
  bool is_mixed = write->op == OP_STORE && (is_overlaid(write) || stores_to_mixed_cell(shadows, write));
  bool is_blind = write->op == OP_FILL && !write->is_spelled_out && may_fill_pointers(planner->points_to, write);
  TargetList targets = targets_of(planner->points_to, operand_of(write, 0));
  for_each (target, targets)
    if (!is_made_inside(planner, target.object) && shadows->is_shadowed[target.object->id] && (is_mixed || is_blind))
      return refuse_repeating(&planner->repetition, write,
                              "this writes bytes of %s that may be a pointer or a number; give each its own place",
                              name_of(planner, target.object));
  return false;
}

static bool check_unseen_reads(Planner *planner, const Instr *call, Object *object)
{
  Checkpointing *plan = planner->derivation->checkpointing;
  Need need = {planner->repetition.loop, {object, place_of_size((Place){.run.stride = 1}, UNKNOWN_SIZE), NULL}, ~0U};
  plan->reads_anywhere = true;
  for_each (change, planner->changes) {
    bool is_never_lent = is_imported_call(change.instr) && !object->is_written;
    Meeting meeting =
        is_inside(planner, change.instr) || is_never_lent || change.is_doubtful || change.kind > CHANGE_BY_CALL
            ? MEETS_NEVER
            : meeting_of(&planner->derivation->regions, &change, &need);
    Apart apart = {parameter_for(planner->points_to, change.target.object), parameter_for(planner->points_to, object),
                   change.instr};
    if (meeting == MEETS_IF_ALIASED && apart.written && apart.read)
      list_push(planner->program->arena, plan->apart, apart);
    if (meeting == MEETS && change.target.object == object)
      return refuse_repeating(&planner->repetition, call,
                              "'%s' reads an unknown part of %s, which may be overwritten later; give it a local or "
                              "heap array",
                              users_name(direct_callee(call)), name_of(planner, object));
  }
  return false;
}

static bool may_write(const Planner *planner, const Instr *call, const Object *object)
{
  for_each (change, planner->changes)
    if (change.instr == call && change.target.object == object &&
        (is_imported_call(call) ? change.pointer != NULL : !change.is_doubtful))
      return true;
  return false;
}

static bool touch_unseen(Planner *planner, const Instr *call, Object *object)
{
  if (is_made_inside(planner, object) || is_constant(object))
    return false;
  if (touch(planner, call, object))
    return true;
  if (is_pooled(planner->derivation, object->made_by))
    return refuse_repeating(&planner->repetition, call,
                            "'%s' uses an unknown part of a block that passes from one step to another; make the "
                            "blocks before the loop, and swap or reuse them",
                            users_name(direct_callee(call)));
  if (object->is_rewired && !is_imported_call(call) && may_write(planner, call, object))
    return refuse_repeating(&planner->repetition, call,
                            "'%s' may change the pointers in %s; pass it the arrays instead",
                            users_name(direct_callee(call)), name_of(planner, object));
  if (is_ours(object) && (!object->symbol || object->symbol->size > 0)) {
    map_add(&planner->derivation->checkpointing->listed, object->symbol ? (const void *)object->symbol : object);
    return false;
  }
  if (may_write(planner, call, object))
    return refuse_repeating(&planner->repetition, call,
                            "'%s' may write an unknown part of %s; give it a local or heap array, and copy that",
                            users_name(direct_callee(call)), name_of(planner, object));
  return check_unseen_reads(planner, call, object);
}

/* For a pullback alone, the journal reads the pointers in a shadow, and so keeps them. */
static bool follow_shadow(Planner *planner, const Instr *call, const Object *object)
{
  const Rules *rules = rules_of(call);
  if (rules->is_imported || (rules->pullback && !rules->forward) || !is_ours(object) ||
      is_made_inside(planner, object) || !object->pointers.count ||
      !planner->derivation->shadows->is_shadowed[object->id])
    return false;
  map_add(&planner->derivation->checkpointing->followed, object);
  return !can_list_pointers(planner->derivation, object) &&
         refuse_repeating(&planner->repetition, call,
                          "'%s' follows pointers in %s, whose places are not known; pass it the arrays instead",
                          users_name(direct_callee(call)), name_of(planner, object));
}

static bool touch_loans(Planner *planner, const Instr *call, LoanList loans)
{
  for_each (loan, loans)
    if (touch_unseen(planner, call, loan.target.object) || follow_shadow(planner, call, loan.target.object))
      return true;
  return false;
}

static bool plan_ruled_call(Planner *planner, const Instr *call)
{
  for (unsigned i = 1; i < call->operands.count; i++)
    if (touch_loans(planner, call, loans_of(planner->points_to, call, i)))
      return true;
  const Rules *rules = rules_of(call);
  if (rules->is_imported) {
    if (!direct_callee(call)->is_const)
      list_push(planner->program->arena, planner->derivation->checkpointing->imports, call);
    return false;
  }
  Function *parts[] = {direct_callee(call), rules->tangent, rules->forward, rules->pullback};
  for (unsigned i = 0; i < countof(parts); i++) {
    SymbolList named = parts[i] ? reach_of(&planner->repetition.reaches, parts[i])->named : (SymbolList){0};
    for_each (symbol, named)
      if (!i || !map_get(&reach_of(&planner->repetition.reaches, parts[i])->stored, symbol))
        map_add(&planner->derivation->checkpointing->listed, symbol);
  }
  return false;
}

/* The messenger notes the very bytes that it touches. */
static bool plan_exchange(Planner *planner, const Instr *call)
{
  for (unsigned i = 1; i < call->operands.count; i++)
    if (loans_of(planner->points_to, call, i).count && touch_through(planner, call, operand_of(call, i)))
      return true;
  return false;
}

static bool plan_known_call(Planner *planner, const Instr *call)
{
  for_each (operand, call->operands) {
    char use = operand_use(call, operand_at);
    TargetList targets =
        operand_at && use != '-' && use != 'f' ? targets_of(planner->points_to, operand) : (TargetList){0};
    for_each (target, targets) {
      if ((use == 'o' || fixed_extent(call) ? touch : touch_unseen)(planner, call, target.object))
        return true;
    }
  }
  return false;
}

static bool plan_instr(Planner *planner, const Instr *instr)
{
  if (has_property(instr, IS_ACCESS))
    return touch_through(planner, instr, operand_of(instr, 0)) || check_shadow_write(planner, instr) ||
           (instr->op == OP_COPY && touch_through(planner, instr, operand_of(instr, 1)));
  const Procedure *callee = called_procedure(planner->program, instr);
  if (callee)
    map_add(&((Shadows *)planner->derivation->shadows)->differentiated, callee);
  if (instr->op != OP_CALL || callee)
    return false;
  return (exchange_of(instr) ? plan_exchange : rules_of(instr) ? plan_ruled_call : plan_known_call)(planner, instr);
}

/* How that lasts. */

static bool leads_to(const Object *from, const Object *object, Map *seen)
{
  if (from == object)
    return true;
  if (!map_add(seen, from))
    return false;
  for_each (cell, from->pointers)
    for_each (target, cell->targets)
      if (leads_to(target.object, object, seen))
        return true;
  return false;
}

static bool may_release(const Planner *planner, const Change *change, const Object *object)
{
  return change->kind == CHANGE_BY_CALL && change->pointer && !change->is_doubtful && !rules_of(change->instr) &&
         is_unknown_code(planner->program, change->instr) && object->kind != OBJECT_STACK &&
         object->kind != OBJECT_STATIC &&
         leads_to(change->target.object, object, &(Map){.arena = planner->program->arena});
}

static bool plan_lifetime(Planner *planner, Object *object)
{
  Checkpointing *plan = planner->derivation->checkpointing;
  Need need = {planner->repetition.loop, {.object = object}, ~0U};
  bool is_listed = map_get(&plan->listed, object);
  if (object->kind == OBJECT_STACK &&
      (object->made_by->op == OP_ALLOCA || !has_lasting_frame(planner->program, object->made_by)))
    map_add(&planner->derivation->outlived, object->made_by);
  for_each (change, planner->changes) {
    bool ends =
        change.kind >= CHANGE_BY_FREE && !is_pooled(planner->derivation, change.instr) &&
        ((is_listed && change.target.object == object) || meeting_of(&planner->derivation->regions, &change, &need));
    if (ends && change.kind == CHANGE_BY_FREE && change.instr->op == OP_CALL)
      map_add(&planner->derivation->outlived, change.instr);
    if (ends && change.kind == CHANGE_BY_MOVE)
      return refuse_repeating(&planner->repetition, change.instr,
                              "it uses %s, which may be moved or released here; use 'malloc' and 'free' for that",
                              name_of(planner, object));
    if (may_follow(planner->program, &change, &need) && may_release(planner, &change, object))
      return refuse_repeating(&planner->repetition, change.instr,
                              "it uses %s, which this call may free; if it does not, declare its parameter as a "
                              "pointer to const",
                              name_of(planner, object));
  }
  return false;
}

/* The journal would put memory back for that pullback, and the loop's reverse would then undo its work. */
static bool check_earlier_pullbacks(const Planner *planner)
{
  const Keeping *keeping = planner->derivation->keeping;
  if (!keeping)
    return false;
  for_each (need, keeping->needs)
    for_each (change, planner->changes)
      if (!is_inside(planner, need.call) && is_inside(planner, change.instr) &&
          meeting_of(&planner->derivation->regions, &change, &need))
        return refuse_repeating(&planner->repetition, change.instr,
                                "this may overwrite what the pullback of '%s' reads; give that a forward rule that "
                                "saves what is needed",
                                users_name(direct_callee(need.call)));
  return false;
}

static bool carries_derivative(const Planner *planner)
{
  for_each (instr, planner->repetition.instrs)
    if (is_differentiated(planner->derivation->shadows, instr))
      return true;
  return false;
}

static void add_planner(PlannerList *planners, Derivation *derivation, Checker *checker, Instr *loop)
{
  const Program *program = checker->program;
  Planner *planner = arena_new(program->arena, Planner);
  *planner = (Planner){begin_repetition(checker, derivation, loop), derivation, program, checker->activity->points_to,
                       .touched.arena = program->arena};
  if (carries_derivative(planner))
    list_push(program->arena, *planners, planner);
  else
    loop->checkpoints = 0;
}

static bool plan_loop(Planner *planner)
{
  planner->changes = find_changes(planner->derivation->shadows);
  if (check_earlier_pullbacks(planner))
    return true;
  for_each (instr, planner->repetition.instrs)
    if (plan_instr(planner, instr))
      return true;
  for_each (object, planner->points_to->objects)
    if (is_pooled(planner->derivation, object->made_by) && touch(planner, object->made_by, object))
      return true;
  for_each (object, planner->objects)
    if (plan_lifetime(planner, object))
      return true;
  return false;
}

/* Wherever the plan changes an instruction, a copy of its procedure has to run. */
static bool check_copies(const Derivation *derivation, Checker *checker)
{
  const Checkpointing *plan = derivation->checkpointing;
  Map seen = {.arena = checker->program->arena};
  for_each (procedure, checker->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      const Object *made = object_made_by(checker->activity->points_to, instr);
      bool is_changed = map_get(&derivation->outlived, instr) || is_pooled(derivation, instr) ||
                        (made && map_get(&plan->listed, made));
      if (is_changed && require_copies(derivation->shadows, &seen, instr))
        return refuse(checker, instr,
                      "this: a checkpointed loop needs its memory later, and the code around it cannot be copied; "
                      "move it to a function of its own");
    }
  return false;
}

static void plan_loops(Derivation *derivation, Checker *checker, PlannerList planners)
{
  Map empty = {.arena = checker->program->arena};
  Checkpointing *plan = derivation->checkpointing = arena_new(checker->program->arena, Checkpointing);
  derivation->outlived = empty;
  *plan = (Checkpointing){.listed = empty, .followed = empty, .pooled = empty};
  for_each (planner, planners)
    if (check_effects(&planner->repetition))
      return;
  for (unsigned count = ~0U; count != plan->pooled_count;) {
    count = plan->pooled_count;
    for_each (planner, planners)
      pool_handed_blocks(&planner->repetition);
  }
  for_each (planner, planners)
    if (checker->refusal.remarks.count || plan_loop(planner))
      return;
  check_copies(derivation, checker);
}

bool plan_checkpoints(Derivation *derivation, Diagnostic *refusal)
{
  const Shadows *shadows = derivation->shadows;
  Checker checker = {.shadows = shadows, .activity = shadows->activity, .program = shadows->activity->program};
  PlannerList planners = {0};
  for_each (procedure, checker.program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (instr->checkpoints)
        add_planner(&planners, derivation, &checker, instr);
  if (planners.count)
    plan_loops(derivation, &checker, planners);
  *refusal = checker.refusal;
  return !refusal->remarks.count;
}
