/* The parts of a refusal: the error, the calls that lead to the statement at fault, and the user's names. */
#include "diagnose/refusal.h"

void add_remark(Checker *checker, Location location, const char *format, ...)
{
  va_list arguments;
  va_start(arguments, format);
  Arena *arena = checker->program->arena;
  location = location ? location : primal_of(checker->program)->location;
  list_push(arena, checker->refusal.remarks, (Remark){location, arena_vprintf(arena, format, arguments)});
  va_end(arguments);
}

static void add_inlined_calls(Checker *checker, const CallSite *site)
{
  if (!site)
    return;
  add_inlined_calls(checker, site->caller);
  add_remark(checker, site->location, "in this call of '%s'", site->callee);
}

/* The user sees no call of an outlined region, which is the only function with verbatim blocks. */
static void add_calls(Checker *checker, const Procedure *procedure)
{
  if (!procedure->first_call)
    return;
  add_calls(checker, procedure->first_caller);
  add_inlined_calls(checker, procedure->first_call->site);
  if (!procedure->original->verbatim.count)
    add_remark(checker, procedure->first_call->location, "in this call of '%s'", users_name(procedure->original));
}

void begin_refusal(Checker *checker, const Procedure *procedure)
{
  const Function *primal = checker->program->procedures.items[0]->original;
  add_remark(checker, primal->location, "function '%s' is not differentiable", primal->symbol->name);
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
  add_inlined_calls(checker, instr->site);
  add_remark(checker, instr->location, "cannot differentiate through %s", reason);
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
