/* Refuse to differentiate the parallel regions of a derivative. */
#include "analysis/library.h"
#include "diagnose/refusal.h"

static bool has_varied_static(const Activity *activity)
{
  for_each (object, activity->points_to->objects)
    for_each (cell, activity->cells->by_object[object->id])
      if (object->symbol && cell->varied_from != NEVER)
        return true;
  return false;
}

/* The analyses do not see what the threads of a derivative do, to statics least of all. */
bool check_derived_teams(Checker *checker)
{
  for_each (procedure, checker->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      const Function *callee = called_function(instr);
      const Symbol *run = callee && is_launcher(callee->symbol->name) ? operand_of(instr, 1)->symbol : NULL;
      if (run && !run->origin && (map_get(&checker->activity->fed, instr) || has_varied_static(checker->activity)))
        return refuse(checker, instr,
                      "this parallel region a second time; compile the file that has second derivatives without "
                      "-fopenmp");
    }
  return false;
}
