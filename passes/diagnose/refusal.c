/* The parts of a refusal: the error, the calls that lead to the statement at fault, and the user's names. */
#include "diagnose/refusal.h"

#include <string.h>

void add_remark(Checker *checker, Location location, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  Arena *arena = checker->program->arena;
  location = location ? location : primal_of(checker->program)->location;
  list_push(arena, checker->refusal.remarks, (Remark){location, arena_vprintf(arena, format, arguments)});
  va_end(arguments);
}

/* The generated functions that stand for one library call all have its name and place. */
static void add_call(Checker *checker, Location location, const char *callee)
{
  const char *text = arena_printf(checker->program->arena, "in this call of '%s'", callee);
  Remark last = list_last(checker->refusal.remarks);
  if (last.location != location || strcmp(last.text, text) != 0)
    add_remark(checker, location, "%s", text);
}

static void add_inlined_calls(Checker *checker, const CallSite *site)
{
  if (!site)
    return;
  add_inlined_calls(checker, site->caller);
  add_call(checker, site->location, site->callee);
}

static bool passes_varied(const Checker *checker, const Instr *call)
{
  for_each (operand, call->operands)
    if (variation_of(checker->activity, operand) || has_shadow(checker->shadows, operand))
      return true;
  return false;
}

/* The first call that has a part in the derivative. Only earlier procedures are searched, so a chain of them ends. */
static const Instr *telling_call(const Checker *checker, const Procedure *callee)
{
  for_each (caller, checker->program->procedures) {
    if (caller == callee)
      break;
    for_each_nested (instr, caller->copy->body)
      if (called_procedure(checker->program, instr) == callee && passes_varied(checker, instr))
        return instr;
  }
  return callee->first_call;
}

/* The user sees no call of an outlined region: a parallel one, or one with verbatim blocks. */
static void add_calls(Checker *checker, const Procedure *procedure)
{
  if (!procedure->first_call)
    return;
  const Instr *call = telling_call(checker, procedure);
  add_calls(checker, procedure_of(checker->program, call));
  add_inlined_calls(checker, call->site);
  if (!procedure->original->verbatim.count && !call->launcher)
    add_call(checker, call->location, users_name(procedure->original));
}

void begin_refusal(Checker *checker, const Procedure *procedure)
{
  const Function *primal = checker->program->procedures.items[0]->original;
  add_remark(checker, primal->location, "function '%s' is not differentiable", users_name(primal));
  add_remark(checker, primal->location, "when differentiating this function definition");
  add_calls(checker, procedure);
}

bool refuse(Checker *checker, const Instr *instr, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  const char *reason = arena_vprintf(checker->program->arena, format, arguments);
  va_end(arguments);
  begin_refusal(checker, procedure_of(checker->program, instr));
  const CallSite *site = instr->site;
  Location location = instr->location;
  for (; site && site->is_into_library; site = site->caller)
    location = site->location;
  add_inlined_calls(checker, site);
  add_remark(checker, location, "cannot differentiate through %s", reason);
  return true;
}

const char *quoted(const Checker *checker, const char *name, const char *otherwise)
{
  return name ? arena_printf(checker->program->arena, "'%s'", name) : otherwise;
}

const char *name_behind(const Checker *checker, const Value *pointer)
{
  TargetList targets = targets_of(checker->activity->points_to, pointer);
  for_each (target, targets)
    if (target.object->name)
      return target.object->name;
  return pointer->name;
}
