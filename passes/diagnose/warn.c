/* Each warning is placed in the differentiable function, since a callee may be right for its other callers. Notes
   lead from there to the cause.

   Needs:  a program that was not refused.
   Leaves: it unchanged. */
#include "diagnose/warn.h"

#include "diagnose/warn_report.h"

typedef LIST_OF(CallSite) CallList;

static void add_inlined_calls(Arena *arena, CallList *calls, const CallSite *site)
{
  for (; site; site = site->caller)
    list_push(arena, *calls, *site);
}

/* The innermost first. */
static CallList calls_to(const Program *program, const Instr *instr)
{
  CallList calls = {0};
  add_inlined_calls(program->arena, &calls, instr->site);
  for (const Procedure *callee = procedure_of(program, instr); callee->first_call; callee = callee->first_caller) {
    list_push(program->arena, calls,
              (CallSite){.callee = users_name(callee->original), .location = callee->first_call->location});
    add_inlined_calls(program->arena, &calls, callee->first_call->site);
  }
  return calls;
}

static void add_remark(const Program *program, Diagnostic *diagnostic, Location location, const char *text)
{
  list_push(program->arena, diagnostic->remarks, (Remark){location ? location : primal_of(program)->location, text});
}

bool has_useful_load(const Cell *cell)
{
  for_each (other, cell->neighbours)
    if (other->last_load)
      return true;
  return false;
}

void report_finding(const Program *program, Finding finding)
{
  Diagnostic diagnostic = {.is_warning = true, .warning = finding.warning};
  CallList calls = calls_to(program, finding.instr);
  bool is_in_callee = calls.count > 0;
  add_remark(program, &diagnostic, is_in_callee ? list_pop(calls).location : finding.instr->location, finding.text);
  while (calls.count) {
    CallSite call = list_pop(calls);
    add_remark(program, &diagnostic, call.location, arena_printf(program->arena, "in this call of '%s'", call.callee));
  }
  if (is_in_callee)
    add_remark(program, &diagnostic, finding.instr->location, finding.in_callee);
  if (finding.note.text)
    add_remark(program, &diagnostic, finding.note.location, finding.note.text);
  program->module->host->report(&diagnostic);
}

void warn_if_unintended(const Shadows *shadows)
{
  warn_of_zero_derivatives(shadows->activity);
  warn_of_stale_statics(shadows->activity);
}
