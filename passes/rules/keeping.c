/* Decide how memory is put back for the pullbacks that have no forward rule.

   A later store is undone on the way back. A later call may write any part of what it is given, so either a copy of
   its body runs, whose stores are undone, or all of the object is saved. All that may be put back must still be there,
   so in its region frames go on the tape and frees wait.

   Needs:  regions.
   Leaves: each procedure that has a part in this marked as needing a derivative. */
#include "rules/keeping.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "rules/logged.h"
#include "rules/methods.h"
#include "rules/reach.h"

typedef struct Planner {
  Keeping *keeping;
  Checker *checker;
  const Program *program;
  const PointsTo *points_to;
  Map reaches;
  Map needed_regions;   /* the first need in each */
  Map needed_variables; /* the first call whose pullback names each */
  Map causes;           /* a need that each instruction with measures serves */
  InstrList measured;
} Planner;

static const Region *region_holding(const Planner *planner, const Object *object)
{
  return planner->keeping->regions->by_object[object->id];
}

static Measures *measures_for(Planner *planner, const Instr *instr, const Instr *cause)
{
  if (!map_get(&planner->causes, instr)) {
    map_put(&planner->causes, instr, cause);
    list_push(planner->program->arena, planner->measured, (Instr *)instr);
  }
  return map_entry(&planner->keeping->measures, instr, sizeof(Measures));
}

static bool refuse_keeping(Planner *planner, const Instr *call, const Object *object, const char *problem)
{
  Checker *checker = planner->checker;
  return refuse(checker, call, "'%s': its pullback may read %s, %s; give it a forward rule that saves what is needed",
                users_name(direct_callee(call)), quoted(checker, object ? object->name : NULL, "memory"), problem);
}

static bool refuse_change(Planner *planner, const Change *change, const Need *need)
{
  refuse_keeping(planner, need->call, need->target.object,
                 change->kind == CHANGE_BY_MOVE ? "and that may be moved or released first"
                                                : "and a later call may write an unknown part of that");
  const Function *callee = called_function(change->instr);
  bool can_be_const = change->kind == CHANGE_BY_CALL && callee && !callee->is_library;
  add_remark(planner->checker, change->instr->location, "that may happen here%s",
             can_be_const ? "; if this call only reads it, declare the parameter as a pointer to const" : "");
  return true;
}

/* Needs. */

/* A variable that the pullback stores to is its own, as a count of its calls is. */
static void add_named_needs(Planner *planner, const Instr *call)
{
  const Reach *reach = reach_of(&planner->reaches, rules_of(call)->pullback);
  for_each (symbol, reach->named)
    if (!map_get(&reach->stored, symbol) && !map_get(&planner->needed_variables, symbol))
      map_put(&planner->needed_variables, symbol, call);
  for_each (object, planner->points_to->objects) {
    bool is_named = false;
    for_each (symbol, reach->named)
      is_named |= symbol == object->symbol && !map_get(&reach->stored, symbol);
    bool may_be_named = !reach->instrs.count && object->symbol && object->symbol->is_public;
    LoanList loans = is_named || may_be_named ? loans_of_object(planner->points_to, object) : (LoanList){0};
    for_each (loan, loans)
      if (!loan.target.object->symbol || !loan.target.object->symbol->is_constant)
        list_push(planner->program->arena, planner->keeping->needs, (Need){call, loan.target, ~0U});
  }
}

static void add_pullback_needs(Planner *planner, const Instr *call)
{
  const Function *callee = direct_callee(call);
  unsigned position = 0;
  for_each (type, callee->parameter_types) {
    ParameterRole role = callee->rules->roles[type_at];
    if (role == ROLE_RESULT)
      continue;
    if (type == TY_PTR && may_use_parameter(planner->program->arena, callee->rules->pullback, position))
      add_needs(&planner->keeping->needs, planner->points_to, call, 1 + type_at);
    position += 1 + has_companion(role, callee->rules->result);
  }
  add_named_needs(planner, call);
}

/* Returns whether any call has a pullback or a forward rule. */
static bool find_needs(Planner *planner)
{
  bool has_any = false;
  for_each (procedure, planner->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      const Rules *rules = users_rules_of(instr);
      if (!rules || !(rules->forward || rules->pullback) || !is_differentiated(planner->keeping->shadows, instr))
        continue;
      has_any = true;
      if (!rules->forward)
        add_pullback_needs(planner, instr);
    }
  for_each (need, planner->keeping->needs)
    if (!map_get(&planner->needed_regions, region_holding(planner, need.target.object)))
      map_put(&planner->needed_regions, region_holding(planner, need.target.object),
              &planner->keeping->needs.items[need_at]);
  return has_any;
}

/* Calls that write. */

typedef struct Conflict {
  const Change *change;
  const Need *need;
  Meeting meeting;
} Conflict;

typedef LIST_OF(Conflict) ConflictList;

static bool is_at_hand(const Change *change)
{
  return change->pointer && root_of(change->pointer)->definition == change->target.object->made_by;
}

/* The table has one address for each object: that of the latest block to be made. */
static bool is_latest_block(const Planner *planner, const Change *change)
{
  const Instr *maker = change->target.object->made_by;
  const Procedure *owner = procedure_of(planner->program, maker);
  if (owner->first_call && !owner->original->is_settled)
    return false;
  return maker->op == OP_SLOT || (!owner->first_call && !enclosing_loop(maker->parent));
}

static bool can_save(const Planner *planner, const Change *change)
{
  const Object *object = change->target.object;
  if (object->kind >= OBJECT_STATIC)
    return object->kind == OBJECT_STATIC;
  for_each (other, planner->keeping->changes)
    if (other.kind == CHANGE_BY_MOVE && other.target.object == object)
      return false;
  const KnownFunction *known = known_callee(object->made_by);
  bool is_plain = !known || (!(known->flags & REUSES_MEMORY) && !argument_used_as(known, object->made_by, 'o'));
  return is_plain && (is_at_hand(change) || is_latest_block(planner, change));
}

static void save_variable(Planner *planner, Measures *measures, Symbol *symbol)
{
  for_each (known, measures->variables)
    if (known == symbol)
      return;
  list_push(planner->program->arena, measures->variables, symbol);
}

static void save_object(Planner *planner, Conflict conflict)
{
  Keeping *keeping = planner->keeping;
  const Object *object = conflict.change->target.object;
  Measures *measures = measures_for(planner, conflict.change->instr, conflict.need->call);
  if (object->symbol) {
    save_variable(planner, measures, object->symbol);
    return;
  }
  SavedObjects *saved = is_at_hand(conflict.change) ? &measures->at_hand : &measures->objects;
  for_each (known, *saved)
    if (known == object)
      return;
  list_push(planner->program->arena, *saved, object);
  measures_for(planner, object->made_by, conflict.need->call);
  if (saved == &measures->objects && !map_number(&keeping->entries, object))
    map_put_number(&keeping->entries, object, keeping->entries.count + 1);
}

Value *parameter_for(const PointsTo *points_to, const Object *object)
{
  for_each (parameter, primal_of(points_to->program)->body->parameters)
    if (parameter->type == TY_PTR && targets_of(points_to, parameter).items[0].object == object)
      return parameter;
  return NULL;
}

static void assume_apart(Planner *planner, Conflict conflict)
{
  Apart apart = {parameter_for(planner->points_to, conflict.change->target.object),
                 parameter_for(planner->points_to, conflict.need->target.object), conflict.change->instr};
  for_each (known, planner->keeping->apart)
    if (known.written == apart.written && known.read == apart.read)
      return;
  if (apart.written && apart.read)
    list_push(planner->program->arena, planner->keeping->apart, apart);
}

/* A call that is given a whole object is likely to write most of it, perhaps many times. */
static bool is_best_saved(const Planner *planner, ConflictList conflicts)
{
  for_each (conflict, conflicts) {
    Run run = conflict.change->target.place.run;
    if (!conflict.change->pointer || run.offset || run.stride || !can_save(planner, conflict.change))
      return false;
  }
  return true;
}

static bool try_logging(Planner *planner, const Instr *call, const Need *need)
{
  const Rules *rules = users_rules_of(call);
  bool runs_itself =
      rules && (!is_differentiated(planner->keeping->shadows, call) || (rules->pullback && !rules->forward));
  const Logged *logged = runs_itself ? find_logged(planner->program->arena, direct_callee(call)) : NULL;
  if (!logged)
    return false;
  measures_for(planner, call, need->call)->logged = logged;
  for_each (change, planner->keeping->changes)
    if (change.instr == call && !map_get(&planner->needed_regions, region_holding(planner, change.target.object)))
      map_put(&planner->needed_regions, region_holding(planner, change.target.object), need);
  return true;
}

/* These return whether they refused. */

static bool plan_call(Planner *planner, ConflictList conflicts)
{
  if (!is_best_saved(planner, conflicts) &&
      try_logging(planner, conflicts.items[0].change->instr, conflicts.items[0].need))
    return false;
  for_each (conflict, conflicts) {
    if (can_save(planner, conflict.change))
      save_object(planner, conflict);
    else if (conflict.meeting == MEETS_IF_ALIASED)
      assume_apart(planner, conflict);
    else if (!conflict.change->is_doubtful)
      return refuse_change(planner, conflict.change, conflict.need);
  }
  return false;
}

/* The changes of one instruction are together in the list. */
static bool plan_writes(Planner *planner)
{
  ChangeList changes = planner->keeping->changes;
  ConflictList conflicts = {0};
  for (const Change *change = changes.items, *end = change + changes.count; change != end; change++) {
    for (unsigned i = 0; i < planner->keeping->needs.count && change->kind <= CHANGE_BY_CALL; i++) {
      const Need *need = &planner->keeping->needs.items[i];
      Meeting meeting = meeting_of(planner->keeping->regions, change, need);
      if (meeting && change->kind == CHANGE_BY_ACCESS)
        measures_for(planner, change->instr, need->call)->is_undone = true;
      else if (meeting)
        list_push(planner->program->arena, conflicts, (Conflict){change, need, meeting});
    }
    if (!conflicts.count || (change + 1 != end && change[1].instr == change->instr))
      continue;
    if (plan_call(planner, conflicts))
      return true;
    conflicts.count = 0;
  }
  return false;
}

/* A function with rules may leave something in a variable for its pullback, and its next call overwrite it. */
static void save_named(Planner *planner, const Instr *call)
{
  const Reach *reach = reach_of(&planner->reaches, direct_callee(call));
  for_each (symbol, reach->named) {
    const Instr *reader = map_get(&planner->needed_variables, symbol);
    if (reader && map_get(&reach->changed, symbol) && symbol->size > 0)
      save_variable(planner, measures_for(planner, call, reader), symbol);
  }
}

/* Lifetimes. */

static bool may_be_put_back(const Planner *planner, const Change *move)
{
  for_each (change, planner->keeping->changes) {
    const Measures *measures = map_get(&planner->keeping->measures, change.instr);
    if (measures && (measures->is_undone || measures->logged) && change.target.object == move->target.object &&
        span_of(planner->program, change.instr).earliest < span_of(planner->program, move->instr).latest)
      return true;
  }
  return false;
}

static bool plan_lifetimes(Planner *planner)
{
  for_each (change, planner->keeping->changes) {
    const Need *first = map_get(&planner->needed_regions, region_holding(planner, change.target.object));
    if (first && change.kind == CHANGE_BY_FREE && change.instr->op == OP_CALL)
      measures_for(planner, change.instr, first->call)->is_outlived = true;
    if (!first || change.kind != CHANGE_BY_MOVE)
      continue;
    for_each (need, planner->keeping->needs)
      if (meeting_of(planner->keeping->regions, &change, &need))
        return refuse_change(planner, &change, &need);
    if (may_be_put_back(planner, &change))
      return refuse_change(planner, &change, first);
  }
  for_each (object, planner->points_to->objects) {
    const Need *first = map_get(&planner->needed_regions, region_holding(planner, object));
    const Instr *maker = object->made_by;
    if (first && object->kind == OBJECT_STACK &&
        (maker->op == OP_ALLOCA || !has_lasting_frame(planner->program, maker)))
      measures_for(planner, maker, first->call)->is_outlived = true;
  }
  return false;
}

static bool check_needs(Planner *planner)
{
  for_each (need, planner->keeping->needs) {
    const Object *object = need.target.object;
    const KnownFunction *known = object->made_by ? known_callee(object->made_by) : NULL;
    if (is_at_callers_mercy(planner->program, object))
      return refuse_keeping(planner, need.call, object, "and the caller may change that first");
    if (known && (known->flags & REUSES_MEMORY))
      return refuse_keeping(planner, need.call, object, "and that belongs to a derivative that has ended by then");
  }
  return false;
}

const Instr *require_copies(const Shadows *shadows, Map *seen, const Instr *instr)
{
  const Program *program = shadows->activity->program;
  const Procedure *procedure = procedure_of(program, instr);
  if (!map_add(seen, procedure))
    return NULL;
  if (procedure->first_call && procedure->original->obstacle)
    return instr;
  map_add(&((Shadows *)shadows)->differentiated, procedure);
  const Instr *fixed = NULL;
  for_each (caller, program->procedures)
    for_each_nested (call, caller->copy->body)
      if (!fixed && called_procedure(program, call) == procedure)
        fixed = require_copies(shadows, seen, call);
  return fixed;
}

static void plan(Planner *planner)
{
  if (check_needs(planner) || plan_writes(planner))
    return;
  for_each (procedure, planner->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (users_rules_of(instr) && planner->needed_variables.count)
        save_named(planner, instr);
  planner->keeping->has_journal = planner->measured.count > 0;
  if (plan_lifetimes(planner))
    return;
  Map seen = {.arena = planner->program->arena};
  for_each (instr, planner->measured) {
    const Instr *fixed = require_copies(planner->keeping->shadows, &seen, instr);
    if (fixed) {
      refuse_keeping(planner, map_get(&planner->causes, instr), NULL,
                     "and code that cannot be copied may change that first");
      add_remark(planner->checker, fixed->location, "that may happen here");
      return;
    }
  }
}

Keeping *plan_keeping(Checker *checker, const Regions *regions)
{
  Map empty = {.arena = checker->program->arena};
  Keeping *keeping = arena_new(empty.arena, Keeping);
  *keeping = (Keeping){checker->shadows, regions, .measures = empty, .entries = empty, .sizes = empty};
  Planner planner = {keeping, checker, checker->program, regions->points_to, empty, empty, empty, empty, {0}};
  if (!find_needs(&planner))
    return NULL;
  keeping->changes = find_changes(checker->shadows);
  plan(&planner);
  return keeping;
}

static bool may_be_changed(const Keeping *keeping, const Need *need)
{
  const Object *object = need->target.object;
  if (is_at_callers_mercy(keeping->regions->points_to->program, object) ||
      keeping->regions->by_object[object->id]->is_transient)
    return true;
  for_each (change, keeping->changes)
    if (meeting_of(keeping->regions, &change, need))
      return true;
  return false;
}

unsigned changed_parameters(const Keeping *keeping, const Instr *call)
{
  unsigned bits = 0, first = 1 + returns_by_address(direct_callee(call));
  for (unsigned i = first; i < call->operands.count; i++) {
    NeedList needs = {0};
    add_needs(&needs, keeping->regions->points_to, call, i);
    for_each (need, needs)
      bits |= (unsigned)may_be_changed(keeping, &need) << (i - first);
  }
  return bits;
}
