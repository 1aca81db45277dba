/* Refuse code with no body here, where a derivative would have to pass through it. */
#include "analysis/library.h"
#include "diagnose/refusal.h"

#include <string.h>

static bool is_openmp(const Instr *instr)
{
  return instr->op == OP_CALL && direct_callee(instr) && strncmp(direct_callee(instr)->symbol->name, "GOMP_", 5) == 0;
}

static const char *foreign_name(const Checker *checker, const Instr *instr)
{
  if (is_openmp(instr))
    return "this OpenMP construct";
  if (instr->op != OP_CALL)
    return quoted(checker, instr->text, "this statement");
  return direct_callee(instr) ? quoted(checker, direct_callee(instr)->symbol->name, NULL) : "this indirect call";
}

const char *foreign_cure(const Instr *instr)
{
  if (instr->op != OP_CALL)
    return "write the operation in C";
  if (!direct_callee(instr))
    return "call the function by name, or through a constant table";
  if (is_openmp(instr))
    return "remove its pragma";
  if (direct_callee(instr)->is_variadic && direct_callee(instr)->can_lift)
    return "pass the values in an array, not as variable arguments";
  if (direct_callee(instr)->is_library)
    return "keep values that depend on the listed parameters away from it";
  return "define it in this file, or mark it 'no_derivative' if it should count as a constant";
}

bool refuse_foreign(Checker *checker, const Instr *instr, const char *problem, const char *cure)
{
  refuse(checker, instr, "%s: %s; %s", foreign_name(checker, instr), problem, cure);
  const KnownFunction *known = known_callee(instr);
  Leak leak = known ? checker->activity->to_files : checker->activity->to_unknown_code;
  bool is_fed_by_leak = known ? known->flags & READS_FILE : is_unknown_code(checker->program, instr);
  if (is_fed_by_leak && leak.through && leak.through != instr)
    add_remark(checker, leak.through->location, "a value that depends on a listed parameter is handed over here");
  return true;
}

static bool refuse_overwrite(Checker *checker, const Instr *instr, const Object *object)
{
  const Obstacle *region =
      instr->obstacle ? instr->obstacle : procedure_of(checker->program, instr)->original->obstacle;
  if (region && region->kind == OBSTACLE_REGION)
    return refuse_region(checker, procedure_of(checker->program, instr), region, object->name);
  const char *problem = arena_printf(checker->program->arena, "it may write %s, on which an output depends",
                                     quoted(checker, object->name, "memory"));
  if (object->symbol && !is_openmp(instr) && is_unknown_code(checker->program, instr))
    return refuse_foreign(checker, instr, problem,
                          "make the variable 'const', or 'static' and out of that code's reach");
  return refuse_foreign(checker, instr, problem,
                        instr->op == OP_CALL && direct_callee(instr) && !direct_callee(instr)->is_library &&
                                !direct_callee(instr)->can_lift
                            ? "define it in this file, or declare its parameter as a pointer to const if it only reads"
                            : foreign_cure(instr));
}

bool check_foreign(Checker *checker, const Instr *instr)
{
  const Activity *activity = checker->activity;
  const Function *callee = instr->op == OP_CALL ? direct_callee(instr) : NULL;
  bool is_detached = callee && callee->has_no_derivative;
  if (!map_get(&activity->fed, instr))
    return false;
  for_each (result, instr->results)
    if (is_active(activity, result))
      return refuse_foreign(checker, instr,
                            "its result may depend on a listed parameter, and its derivative is unknown",
                            foreign_cure(instr));
  for (unsigned i = 0; i < instr->operands.count; i++) {
    CellList written = operand_use(instr, i) == 'w' ? cells_at(activity->cells, instr, i) : (CellList){0};
    for_each (cell, written)
      if (is_useful_after(activity, cell, instr) && (!is_detached || is_varied_before(activity, cell, instr)))
        return refuse_overwrite(checker, instr, cell->object);
  }
  if (is_unknown_code(checker->program, instr) && !is_detached && !(callee && callee->is_pure))
    for_each (object, activity->points_to->objects)
      if (object->is_writable && is_useful_after(activity, exposed_cell(activity->cells, object), instr))
        return refuse_overwrite(checker, instr, object);
  return false;
}

bool check_reallocation(Checker *checker, const Instr *call)
{
  const KnownFunction *known = known_callee(call);
  const Value *old = known && (known->flags & ALLOCATES) ? argument_used_as(known, call, 'f') : NULL;
  return old && has_shadow(checker->shadows, old) && may_point_to(checker->activity->points_to, old, OBJECT_LISTED) &&
         refuse(checker, call,
                "'%s': the block may be the caller's, whose shadow cannot be resized; allocate a new block and copy "
                "into it",
                known->name);
}
