/* Refuse one mode of a derivative where a call's rules do not serve it, or plainly leave a derivative out. */
#include "rules/keeping.h"
#include "rules/reach.h"
#include "rules/rules.h"

static bool check_method(Checker *checker, const Instr *call, bool is_adjoint)
{
  Function *callee = direct_callee(call);
  if (method_for(callee, is_adjoint) != BY_NOTHING)
    return false;
  const char *name = users_name(callee);
  if (!is_adjoint)
    return refuse(checker, call, "'%s': its rules serve only the adjoint; give it one with 'tangent_of' too", name);
  return refuse(checker, call, "'%s': a tangent rule serves the adjoint only for %s", name,
                callee->rules->result == RESULT_POINTS_TO_FLOAT
                    ? "an accessor, and this may not be one; give it one with 'forward_of' too"
                    : "a function of scalars; give it one with 'pullback_of' too");
}

static bool holds_derivative(const Checker *checker, const Object *variable, const Instr *call)
{
  for_each (cell, checker->activity->cells->by_object[variable->id])
    if (cell->type != TY_COUNT && is_float(cell->type) && cell->varied_from < span_of(checker->program, call).latest)
      return true;
  return false;
}

/* Rules know only of parameters. */
static bool check_variables(Checker *checker, Map *reaches, const Instr *call)
{
  const Reach *reach = reach_of(reaches, direct_callee(call));
  for_each (symbol, reach->named) {
    TargetList targets = targets_of(checker->activity->points_to, symbol->address);
    if (targets.count && holds_derivative(checker, targets.items[0].object, call))
      return refuse(checker, call,
                    "'%s': it uses '%s', which has a derivative that its rules do not see; pass that as a listed "
                    "parameter, or mark it 'no_derivative'",
                    users_name(direct_callee(call)), symbol->name);
  }
  return false;
}

static bool check_calls(Checker *checker, bool is_adjoint)
{
  Map reaches = {.arena = checker->program->arena};
  for_each (procedure, checker->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (users_rules_of(instr) &&
          (check_variables(checker, &reaches, instr) ||
           (is_differentiated(checker->shadows, instr) && check_method(checker, instr, is_adjoint))))
        return true;
  return false;
}

bool check_rules(Derivation *derivation, Diagnostic *refusal)
{
  const Shadows *shadows = derivation->shadows;
  Checker checker = {.shadows = shadows, .activity = shadows->activity, .program = shadows->activity->program};
  Regions *regions = arena_new(checker.program->arena, Regions);
  *regions = derivation->regions;
  if (!check_calls(&checker, derivation->is_adjoint) && derivation->is_adjoint)
    derivation->keeping = plan_keeping(&checker, regions);
  derivation->has_needs = derivation->keeping && derivation->keeping->needs.count;
  *refusal = checker.refusal;
  return !refusal->remarks.count;
}
