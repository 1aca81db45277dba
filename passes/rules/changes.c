#include "rules/changes.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "rules/methods.h"
#include "runtime/runtime.h"

#include <string.h>

typedef struct Finder {
  const PointsTo *points_to;
  const Program *program;
  ChangeList changes;
} Finder;

static void add_change(Finder *finder, Change change)
{
  if (!is_constant(change.target.object))
    list_push(finder->program->arena, finder->changes, change);
}

static void add_through(Finder *finder, Change change, int64_t size)
{
  TargetList targets = targets_of(finder->points_to, change.pointer);
  for_each (target, targets) {
    change.target = (Target){target.object, place_of_size(target.place, size), NULL};
    add_change(finder, change);
  }
}

static bool only_finds_memory(Function *function)
{
  return function->rules->forward ? !function->rules->pullback : method_for(function, true) == BY_TANGENT_RULE;
}

static void add_ruled(Finder *finder, const Instr *call)
{
  Function *callee = direct_callee(call);
  bool only_reads = callee->is_pure || callee->is_const || (has_users_rules(callee) && only_finds_memory(callee));
  for (unsigned i = 1; i < call->operands.count; i++) {
    ParameterRole role = callee->rules->roles[i - 1];
    LoanList loans = only_reads && role != ROLE_RESULT ? (LoanList){0} : loans_of(finder->points_to, call, i);
    bool is_past_const = callee->rules->points_to_const[i - 1] && !is_by_value(role);
    for_each (loan, loans)
      if (loan.is_writable)
        add_change(finder, (Change){CHANGE_BY_CALL, call, loan.target, loan.holder ? NULL : operand_of(call, i),
                                    is_past_const});
  }
}

bool has_lasting_frame(const Program *program, const Instr *instr)
{
  return !is_halved(program) && !procedure_of(program, instr)->first_call;
}

/* lifetime.c puts these off anyway. */
static bool is_postponed(const Program *program, const Instr *release)
{
  return has_lasting_frame(program, release) && !enclosing_loop(release->parent);
}

static void add_foreign(Finder *finder, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  unsigned flags = known ? known->flags : 0;
  for_each (operand, instr->operands) {
    char use = operand_use(instr, operand_at);
    bool is_free =
        known && use == 'f' && (strcmp(known->name, "free") == 0 || routine_of(direct_callee(instr)) == RT_DEFER_FREE);
    if (is_free && !is_postponed(finder->program, instr))
      add_through(finder, (Change){CHANGE_BY_FREE, instr, .pointer = operand}, UNKNOWN_SIZE);
    else if ((use == 'f' && !is_free) || (use == 'w' && (flags & RELEASES)))
      add_through(finder, (Change){CHANGE_BY_MOVE, instr, .pointer = operand}, UNKNOWN_SIZE);
    else if (use == 'w' || use == 'o' || use == 'x')
      add_through(finder, (Change){CHANGE_BY_CALL, instr, .pointer = operand, .is_doubtful = flags & WRITES_INTEGERS},
                  use == 'o' ? type_size(TY_PTR) : operand_extent(instr, operand_at));
  }
}

/* What the instruction may change with no operand to show for it. */
static bool may_reach_unseen(const Program *program, const Instr *instr, const Object *object)
{
  if (instr->op == OP_STACK_RESTORE)
    return object->made_by && object->made_by->op == OP_ALLOCA && !is_postponed(program, instr);
  if (is_imported_call(instr))
    return object->is_kept;
  const Function *callee = called_function(instr);
  return is_unknown_code(program, instr) && !(callee && callee->is_pure) && is_writable_at(program, object, instr);
}

static void add_changes(Finder *finder, const Instr *instr)
{
  if (has_property(instr, IS_ACCESS)) {
    bool is_seen = !instr->is_phantom || access_type(instr) == TY_PTR;
    if (instr->op != OP_LOAD && is_seen && !instr->access.is_volatile)
      add_through(finder, (Change){CHANGE_BY_ACCESS, instr, .pointer = operand_of(instr, 0)}, access_size(instr));
    return;
  }
  if (!has_property(instr, HAS_EFFECT) || instr->op == OP_STOP_IF || called_procedure(finder->program, instr))
    return;
  if (instr->op != OP_STACK_RESTORE)
    (rules_of(instr) ? add_ruled : add_foreign)(finder, instr);
  for_each (object, finder->points_to->objects)
    if (may_reach_unseen(finder->program, instr, object))
      add_change(finder, (Change){instr->op == OP_STACK_RESTORE ? CHANGE_BY_FREE : CHANGE_BY_CALL, instr,
                                  .target = {object, place_of_size((Place){.run.stride = 1}, UNKNOWN_SIZE), NULL}});
}

ChangeList find_changes(const Shadows *shadows)
{
  Finder finder = {shadows->activity->points_to, shadows->activity->program, {0}};
  for_each (procedure, finder.program->procedures)
    for_each_nested (instr, procedure->copy->body)
      add_changes(&finder, instr);
  return finder.changes;
}

static unsigned types_in(const Shape *shape)
{
  unsigned types = shape && shape->size > 1 && !shape->holds_pointer ? contents_of(shape).types : 0;
  return !types ? ~0U : types & INTEGER_TYPES ? types | INTEGER_TYPES : types;
}

void add_needs(NeedList *needs, const PointsTo *points_to, const Instr *call, unsigned operand)
{
  const Rules *rules = rules_of(call);
  LoanList loans = loans_of(points_to, call, operand);
  for_each (loan, loans)
    if (!is_constant(loan.target.object) && (loan.holder || !is_by_value(rules->roles[operand - 1])))
      list_push(
          points_to->program->arena, *needs,
          (Need){call, loan.target, types_in(loan.holder ? loan.target.object->shape : rules->pointees[operand - 1])});
}

bool may_follow(const Program *program, const Change *change, const Need *need)
{
  return span_of(program, need->call).earliest < span_of(program, change->instr).latest;
}

/* Whether one object may be the other under another name. */
static bool may_stand_for(const Object *view, const Object *object)
{
  if (view->kind == OBJECT_UNKNOWN)
    return !is_ours(object) || object->is_readable;
  if (view->is_detached)
    return object->is_published || object->is_detached;
  return may_be_borrowed(view) && (is_ours(object) ? object->is_kept : view->made_by != NULL);
}

Meeting meeting_of(const Regions *regions, const Change *change, const Need *need)
{
  const Object *changed = change->target.object, *needed = need->target.object;
  if (regions->by_object[changed->id] != regions->by_object[needed->id] ||
      !may_follow(regions->points_to->program, change, need))
    return MEETS_NEVER;
  if (changed == needed)
    return change->kind >= CHANGE_BY_FREE || places_overlap(change->target.place, need->target.place) ? MEETS
                                                                                                      : MEETS_NEVER;
  const Instr *instr = change->instr;
  if (instr->op == OP_STORE && instr->access.alias_type && !(need->types >> access_type(instr) & 1))
    return MEETS_NEVER;
  if (may_stand_for(changed, needed) || may_stand_for(needed, changed))
    return MEETS;
  bool is_either_new = changed->kind < OBJECT_STATIC || needed->kind < OBJECT_STATIC;
  return is_either_new || (is_ours(changed) && is_ours(needed)) ? MEETS_NEVER : MEETS_IF_ALIASED;
}

bool is_at_callers_mercy(const Program *program, const Object *object)
{
  return is_halved(program) && (object->kind >= OBJECT_STATIC || object->is_output || object->is_kept ||
                                (program->is_split && object->kind == OBJECT_HEAP && object->is_published));
}
