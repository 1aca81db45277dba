/* Refuse what would need more of a team than its threads' own tapes and race-free sums. */
#include "parallel/parallel.h"

#include "diagnose/refusal.h"
#include "analysis/exchanges.h"

#include <string.h>

static bool check_member(Checker *checker, const Instr *instr)
{
  const Object *variable = thread_local_target(checker->activity->points_to, instr, checker->shadows->is_shadowed);
  if (variable)
    return refuse(checker, instr,
                  "'%s': each thread has its own, and it carries a derivative in a parallel region; make it a local "
                  "variable of the region, or an array with an element for each thread",
                  variable->name);
  return exchange_of(instr) && checker->shadows->has_messenger &&
         refuse(checker, instr, "'%s': it is in a parallel region; communicate between the regions",
                users_name(direct_callee(instr)));
}

/* GCC takes no call of these outside the construct that they cancel, so they cannot be copied. */
static bool check_cancel(Checker *checker, const Procedure *procedure, const Instr *instr)
{
  const Function *callee = called_function(instr);
  return callee && callee->is_library && strncmp(callee->symbol->name, "GOMP_cancel", strlen("GOMP_cancel")) == 0 &&
         (!procedure->first_call || needs_derivative(checker->shadows, procedure)) &&
         refuse(checker, instr, "this OpenMP cancellation; set a flag, and skip the remaining work when it is set");
}

bool check_teams(const Derivation *derivation, Diagnostic *refusal)
{
  const Shadows *shadows = derivation->shadows;
  Checker checker = {.shadows = shadows, .activity = shadows->activity, .program = shadows->activity->program};
  for_each (procedure, checker.program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (check_cancel(&checker, procedure, instr) || (procedure->is_in_team && check_member(&checker, instr))) {
        *refusal = checker.refusal;
        return false;
      }
  plan_relays(derivation);
  return true;
}
