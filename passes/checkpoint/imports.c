/* Let a checkpointed loop call other files. Neither unit sees the other, so each checks half of a bargain.

   The caller lends only whole objects with no pointers in them, and saves those. The callee touches nothing else that
   may change, frees none of it, and does nothing that cannot be repeated. If it cannot promise that, a marker is
   missing at the link. Its own callees in further files are known only at run time, where a flag stops them. */
#include "checkpoint/plan.h"
#include "checkpoint/reruns.h"

#include "analysis/exchanges.h"
#include "analysis/library.h"
#include "rules/methods.h"
#include "rules/reach.h"
#include "rules/wrapper.h"
#include "runtime/entry_points.h"
#include "runtime/own_contracts.h"

/* The caller. */

bool check_import(const Repetition *repetition, const Instr *call)
{
  const Rules *rules = rules_of(call);
  const char *name = users_name(direct_callee(call));
  if (procedure_of(repetition->checker->program, call)->is_in_team)
    return refuse_repeating(repetition, call, "'%s' is called in a parallel region; define it in this file", name);
  if ((call->results.count && result_of(call)->type == TY_PTR) ||
      (returns_by_address(direct_callee(call)) && rules->pointees[0]->holds_pointer))
    return refuse_repeating(repetition, call, "'%s' returns a pointer from another file; define it in this one", name);
  for (unsigned i = 1; repetition->loop && i < call->operands.count; i++) {
    LoanList loans = loans_of(repetition->checker->activity->points_to, call, i);
    for_each (loan, loans)
      if (loan.is_open && !(loan.target.object->symbol && loan.target.object->symbol->function))
        return refuse_repeating(repetition, call,
                                "'%s' is in another file, and may follow pointers in %s; pass it the arrays instead, "
                                "or define it in this file",
                                name, quoted(repetition->checker, loan.target.object->name, "an argument"));
  }
  return false;
}

bool is_repeated_import(const Derivation *derivation, const Instr *call)
{
  for (unsigned i = 0; derivation->checkpointing && i < derivation->checkpointing->imports.count; i++)
    if (derivation->checkpointing->imports.items[i] == call)
      return true;
  return false;
}

void require_repeatable_imports(const Derivation *derivation)
{
  for (unsigned i = 0; derivation->checkpointing && i < derivation->checkpointing->imports.count; i++)
    require_repeatable(direct_callee(derivation->checkpointing->imports.items[i]));
}

/* Every run of a step calls the forward half, so that all round alike. Its record ends with the step's tape, which
   the wrapper hides from the ownership checker. */
void rerun_import(Module *module, Instr *call)
{
  const Function *primal = direct_callee(call)->model;
  const Rules *rules = primal->rules;
  Builder before = builder_before(module, call);
  Wrapper wrapper = begin_wrapper(&before, primal, "rerun");
  ValueList arguments = {0};
  Value *const *next = call->operands.items + 1;
  list_push(&module->arena, arguments, pass_in(&wrapper, *next++));
  for_each (type, primal->parameter_types) {
    list_push(&module->arena, arguments, pass_in(&wrapper, *next++));
    Value *companion = has_companion(rules->roles[type_at], rules->result) ? *next++ : NULL;
    if (companion && type == TY_PTR)
      list_push(&module->arena, arguments, pass_in(&wrapper, companion));
  }
  const Instr *half = build_call(&wrapper.builder, rules->forward, arguments.count, arguments.items);
  for (unsigned i = 0; i + 1 < half->results.count; i++)
    pass_out(&wrapper, half->results.items[i]);
  ValueList results = call_wrapper(&wrapper, call->writes)->results;
  add_borrowing_contract(wrapper.function);
  for_each (result, call->results)
    replace_value(result, result_at < results.count ? results.items[result_at] : undefined_value(module, result->type));
  remove_instr(call);
}

/* The callee. These return whether they refused. */

static bool check_variable(const Repetition *repetition, const Instr *instr, const Symbol *symbol)
{
  bool may_change = symbol->is_public || symbol->writers.count || symbol->is_in_initializer;
  return !symbol->is_constant && !symbol->function && may_change &&
         refuse_repeating(repetition, instr, "it uses the variable '%s'; pass that as an argument, or make it const",
                          symbol->name);
}

static bool check_pointer(const Repetition *repetition, const Instr *instr, const Value *pointer, bool is_freed)
{
  TargetList targets = targets_of(repetition->checker->activity->points_to, pointer);
  for_each (target, targets) {
    const Object *object = target.object, *root = object;
    while (root->parent)
      root = root->parent;
    if (object->symbol && check_variable(repetition, instr, object->symbol))
      return true;
    bool is_lent = !is_ours(root) && root->kind != OBJECT_UNKNOWN && !root->made_by;
    if (!is_ours(object) && (!is_lent || is_freed))
      return refuse_repeating(repetition, instr, "it %s; define the function in the file of the loop",
                              is_freed ? "frees a block that it did not make" : "uses memory that it was not given");
  }
  return false;
}

static bool check_memory(Repetition *repetition, const Instr *instr)
{
  if (exchange_of(instr))
    return refuse_repeating(repetition, instr, "it calls MPI; define the function in the file of the loop");
  for_each (operand, instr->operands)
    if (operand->type == TY_PTR &&
        check_pointer(repetition, instr, operand, known_callee(instr) && operand_use(instr, operand_at) == 'f'))
      return true;
  const Rules *rules = users_rules_of(instr);
  Function *parts[] = {rules ? direct_callee(instr) : NULL, rules ? rules->tangent : NULL,
                       rules ? rules->forward : NULL, rules ? rules->pullback : NULL};
  for (unsigned i = 0; i < countof(parts); i++) {
    SymbolList named = parts[i] ? reach_of(&repetition->reaches, parts[i])->named : (SymbolList){0};
    for_each (symbol, named)
      if (check_variable(repetition, instr, symbol))
        return true;
  }
  return false;
}

const char *why_not_repeatable(Derivation *derivation)
{
  const Shadows *shadows = derivation->shadows;
  Checker checker = {.shadows = shadows, .activity = shadows->activity, .program = shadows->activity->program};
  if (derivation->checkpointing || checker.program->has_teams)
    return "it has checkpoints or parallel regions of its own; define it in the file of the loop";
  Repetition repetition = begin_repetition(&checker, derivation, NULL);
  bool has_refused = check_effects(&repetition);
  for_each (instr, repetition.instrs)
    has_refused = has_refused || check_memory(&repetition, instr);
  if (!has_refused)
    return NULL;
  Module *module = checker.program->module;
  Remark cause = list_last(checker.refusal.remarks);
  SourcePoint point = module->host->locate(cause.location);
  return arena_printf(&module->arena, "%s:%d:%d: %s", point.file ? point.file : "?", point.line, point.column,
                      cause.text);
}
