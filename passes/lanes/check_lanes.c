/* Whether a program can carry several directions at once.

   A rule and another unit's entry point take one, with shadows laid out as their primals are. Lanes cannot be taken
   apart for them, since no length is known. A function of scalars gives its partials instead. */
#include "diagnose/refusal.h"
#include "lanes/lanes.h"
#include "rules/methods.h"

static bool has_shared_shadow(const Shadows *shadows)
{
  for_each (object, shadows->activity->points_to->objects)
    if (object->is_shared && shadows->is_shadowed[object->id])
      return true;
  return false;
}

/* Null if it is no obstacle. */
static const char *one_direction_because(const Shadows *shadows, const Instr *instr)
{
  if (is_imported_call(instr) && (is_differentiated(shadows, instr) || has_shared_shadow(shadows)))
    return "it is in another file, whose derivatives take one direction at a time; define it in this one";
  if (!users_rules_of(instr) || !is_differentiated(shadows, instr) || has_partials(direct_callee(instr)))
    return NULL;
  return "its rule takes one direction at a time; give rules only to functions of scalars";
}

bool can_carry_lanes(const Shadows *shadows, Diagnostic *refusal)
{
  Checker checker = {.shadows = shadows, .activity = shadows->activity, .program = shadows->activity->program};
  for_each (procedure, checker.program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      const char *cause = one_direction_because(shadows, instr);
      if (!cause)
        continue;
      refuse(&checker, instr, "'%s': %s, or use the mode \"tangent\" or \"jacobian\"", users_name(direct_callee(instr)),
             cause);
      *refusal = checker.refusal;
      return false;
    }
  return true;
}
