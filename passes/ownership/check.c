/* Checks a unit's functions, callees first, and reports in source order.

   A recursive call starts with no outcome, as if it never returned, and gains them over a few rounds. A large caller
   first takes it for a call that only borrows, and is walked again only if that was wrong. */
#include "ownership/walk.h"

#include <stdlib.h>

/* Sizes count calls and accesses, which do not depend on the optimization level. */
enum { SMALL_BODY = 8, LARGE_BODY = 32, ROUNDS = 3 };

static bool has_refcounted(ValueList values)
{
  for_each (value, values)
    if (is_refcounted_shape(value->pointee))
      return true;
  return false;
}

/* Through a `void *` or a pointer to a pointer, it may move one that is refcounted. */
static bool has_generic_parameter(const Subject *subject)
{
  for (unsigned i = 0; i < subject->traits.pointees.count; i++) {
    const Shape *pointee = subject->traits.pointees.items[i];
    if (pointee && pointee->kind == SHAPE_SCALAR && pointee->scalar == TY_PTR &&
        (!pointee->element || pointee->element->is_refcounted))
      return true;
  }
  return false;
}

static bool is_checked(const Subject *subject)
{
  const Contract *contract = subject->function->contract;
  if (contract)
    for_each (effect, contract->effects)
      if (effect.kind == EFFECT_RETAINS || effect.kind == EFFECT_RELEASES || effect.kind == EFFECT_ADOPTS ||
          effect.kind == EFFECT_SETTLES)
        return false;
  return subject->traits.is_users && !(contract && contract->is_unchecked);
}

static Subject *enter(Unit *unit, Function *function);

static void scan_instr(Unit *unit, Subject *subject, const Instr *instr)
{
  Function *callee = called_function(instr);
  subject->touches_objects |= has_refcounted(instr->results) || (callee && callee->contract);
  for_each (operand, instr->operands)
    subject->touches_objects |= operand->symbol && is_refcounted_shape(operand->symbol->shape);
  if (!callee || callee->contract || !callee->can_lift)
    return;
  Subject *helper = enter(unit, callee);
  subject->touches_objects |= helper->is_helper && helper->touches_objects;
  if (helper->traits.is_inferable && !helper->is_scanned) {
    subject->has_guessed = helper->is_recursive = true;
    helper->first_guess = helper->first_guess ? helper->first_guess : unit->order.count + 1;
  }
}

static Subject *enter(Unit *unit, Function *function)
{
  Subject *subject = map_entry(&unit->subjects, function, sizeof(Subject));
  if (subject->function)
    return subject;
  subject->function = function;
  subject->traits = unit->host->describe_function(&unit->module->arena, function);
  if (!function->can_lift || !(subject->traits.is_inferable || is_checked(subject)))
    return subject;
  unit->module->host->lift(function);
  unsigned size = 0;
  for_each (block, function->blocks) {
    subject->touches_objects |= has_refcounted(block->parameters);
    for_each_instr (instr, block) {
      scan_instr(unit, subject, instr);
      size += instr->op == OP_CALL || has_property(instr, IS_ACCESS);
    }
  }
  subject->is_scanned = true;
  subject->is_large = size > LARGE_BODY;
  subject->is_helper = subject->traits.is_inferable &&
                       (subject->touches_objects || has_generic_parameter(subject) || size <= SMALL_BODY);
  if (subject->is_helper || (subject->touches_objects && is_checked(subject)))
    list_push(&unit->module->arena, unit->order, subject);
  return subject;
}

static void free_outcomes(Subject *subject)
{
  for_each (outcome, subject->outcomes)
    free(outcome);
  subject->outcomes.count = 0;
}

/* A model's types are often held weakly, and nothing in the code says where. */
static const void *field_in_doubt(const Walk *walk, const Finding *finding)
{
  const Instr *store = finding->object.access;
  const Shape *pointee = store ? walk->unit->host->describe_access(store).pointee : NULL;
  bool is_declared = pointee ? !walk->unit->host->describe_type(pointee).is_refcounted : !walk->unit->host->has_models;
  return is_declared ? NULL : finding->field;
}

/* A variable that is set in two places, and then mistreated in one, is one fault. */
static bool is_repeated(const Walk *walk, unsigned index)
{
  const Finding *finding = &walk->findings.items[index];
  for (const Finding *other = walk->findings.items; other < walk->findings.items + walk->findings.count; other++)
    if (other->fault == finding->fault && !other->field && other->object.name == finding->object.name &&
        (finding->object.name || finding->fault != FAULT_LEAK) &&
        (other->location == finding->location
             ? other < finding
             : finding->fault == FAULT_LEAK && other->is_precise > finding->is_precise))
      return true;
  return false;
}

/* A function may do no more than add a reference for a field or a global, as another may release one. */
static bool is_deliberate(const Walk *walk, const Finding *finding)
{
  const Event *last = finding->object.history;
  return finding->fault == FAULT_LEAK && last && last->kind == EVENT_RETAINED && !finding->object.was_used &&
         birth_of(&finding->object)->kind == EVENT_LOADED && !map_get(&walk->balanced, last->instr);
}

static void keep_reports(const Walk *walk)
{
  Subject *subject = walk->subject;
  subject->reports.count = 0;
  for_each (finding, walk->findings) {
    if (is_repeated(walk, finding_at) || is_deliberate(walk, &finding))
      continue;
    list_push(&walk->unit->module->arena, subject->reports,
              (Report){explain_finding(walk, &finding), field_in_doubt(walk, &finding)});
    Report *items = subject->reports.items, added = list_last(subject->reports);
    unsigned i = subject->reports.count - 1;
    for (; i && items[i - 1].diagnostic.remarks.items[0].location > finding.location; i--)
      items[i] = items[i - 1];
    items[i] = added;
  }
}

static void check_subject(Unit *unit, Subject *subject)
{
  Walk walk = {unit, subject, .is_inferring = subject->is_helper, .balanced = {.arena = &walk.arena}};
  if (subject->traits.can_jump) {
    subject->is_abandoned = true;
    subject->missed = "a 'longjmp' or a nonlocal 'goto' may land in it";
  }
  if (!subject->is_abandoned && (subject->touches_objects || subject->traits.is_called))
    walk_function(&walk);
  subject->walks++;
  if (subject->is_abandoned && !subject->traits.can_jump)
    subject->missed = "it has too many paths, or too many values";
  else
    finish_outcomes(&walk);
  if (unit->module->host->ir_dump)
    dump_walk(&walk, unit->module->host->ir_dump);
  if (is_checked(subject))
    keep_reports(&walk);
  for_each (segment, walk.plan.segments)
    for_each (state, segment->states)
      free(state);
  free_outcomes(subject);
  for_each (outcome, walk.outcomes)
    list_push(&unit->module->arena, subject->outcomes, outcome);
  arena_free(&walk.arena);
}

static bool changes_counts(const Subject *subject)
{
  for_each (outcome, subject->outcomes)
    for (unsigned i = 0; i < outcome->root_count; i++)
      if (outcome->terms[outcome->roots[i]].object.count)
        return true;
  return subject->is_abandoned;
}

static void repeat_cycle(Unit *unit, const Subject *head, unsigned last)
{
  for (unsigned round = 1; round < ROUNDS; round++)
    for (unsigned i = head->first_guess - 1; i <= last; i++) {
      Subject *member = unit->order.items[i];
      member->is_recursive |= member->has_guessed;
      if (member->is_large ? member->has_guessed && member->walks == 1 && changes_counts(head)
                           : member->walks < 2 * ROUNDS)
        check_subject(unit, member);
    }
}

void check_ownership(Module *module, const OwnershipHost *host, FunctionList functions)
{
  Unit unit = {module, host, .subjects = {.arena = &module->arena}, .owning_fields = {.arena = &module->arena}};
  for_each (function, functions)
    enter(&unit, function);
  for_each (subject, unit.order) {
    check_subject(&unit, subject);
    if (subject->first_guess)
      repeat_cycle(&unit, subject, subject_at);
  }
  for_each (function, functions) {
    const Subject *subject = enter(&unit, function);
    for_each (report, subject->reports)
      if (!report.field || map_get(&unit.owning_fields, report.field))
        host->report(function, &report.diagnostic);
    if (subject->missed && subject->touches_objects && is_checked(subject))
      host->report_missed(function, subject->missed);
  }
  for_each (subject, unit.order)
    free_outcomes(subject);
}
