/* Stop a derivative that passes through unknown code between two units.

   Within a unit, unknown code that is given a derivative and later gives a float is refused. When the two calls are in
   different units, neither can see that, so each leaves a flag for the other. */
#include "units/units.h"

#include "analysis/library.h"
#include "analysis/loans.h"
#include "linear/sharing.h"

typedef struct Duties {
  unsigned checked, set; /* flags */
  bool may_write_statics;
} Duties;

static bool gives_useful_floats(const Activity *activity, const Instr *instr)
{
  for_each (result, instr->results)
    if (is_float(result->type) && is_useful(activity, result))
      return true;
  for (unsigned i = 0; i < instr->operands.count; i++) {
    CellList written = operand_use(instr, i) == 'w' ? cells_at(activity->cells, instr, i) : (CellList){0};
    for_each (cell, written)
      if (may_lend_floats(cell->object->shape) && is_useful_after(activity, cell, instr))
        return true;
  }
  return false;
}

static void add_foreign_duties(Duties *duties, const Activity *activity, const Instr *instr)
{
  const Function *callee = called_function(instr);
  const KnownFunction *known = known_callee(instr);
  if (callee && callee->has_no_derivative)
    return;
  bool is_unknown = is_unknown_code(activity->program, instr), is_pure = callee && callee->is_pure;
  bool is_users = is_unknown && instr->op == OP_CALL && !(callee && callee->is_library);
  if (gives_useful_floats(activity, instr))
    duties->checked |= (is_unknown ? LEAKED_TO_CODE : 0) | (is_users ? EXPOSED_STATE : 0) |
                       (is_users || (known && (known->flags & READS_FILE)) ? LEAKED_TO_FILES : 0);
  if (map_get(&activity->fed, instr) && !is_pure)
    duties->set |=
        (is_unknown ? LEAKED_TO_CODE : 0) |
        (is_users || (known && (known->flags & WRITES_FILE) && !writes_to_terminal(instr)) ? LEAKED_TO_FILES : 0);
  duties->may_write_statics |= is_users && !is_pure;
}

/* A callee that runs as it is answers for all that it does. */
static void add_duties(Duties *duties, const Shadows *shadows, Map *seen, const Instr *instr)
{
  const Activity *activity = shadows->activity;
  const Procedure *callee = called_procedure(activity->program, instr);
  if (callee) {
    if (!needs_derivative(shadows, callee) && !callee->original->has_no_derivative && map_add(seen, callee))
      for_each_nested (inner, callee->copy->body)
        add_duties(duties, shadows, seen, inner);
  } else if (instr->op == OP_LOAD) {
    if (is_float(result_of(instr)->type) && is_useful(activity, result_of(instr)) &&
        may_point_to(activity->points_to, operand_of(instr, 0), OBJECT_UNKNOWN))
      duties->checked |= LEAKED_TO_CODE;
  } else if ((instr->op == OP_CALL || instr->op == OP_OPAQUE) && !rules_of(instr)) {
    add_foreign_duties(duties, activity, instr);
  }
}

static Duties duties_of(const Linearizer *linearizer, const Instr *instr)
{
  Duties duties = {0};
  add_duties(&duties, linearizer->shadows, &(Map){.arena = linearizer->values.arena}, instr);
  return duties;
}

static void stop_at(Linearizer *linearizer, const Instr *instr, Value *condition, const char *problem)
{
  const Function *callee = called_function(instr);
  const char *text =
      arena_printf(linearizer->values.arena, "%s%s%s %s; import that code, or mark it 'no_derivative'",
                   callee ? "'" : "", callee ? users_name(callee) : "unknown code", callee ? "'" : "", problem);
  build_op(&linearizer->builder, OP_STOP_IF, condition, stop_message(linearizer, text));
}

Value *begin_guard(Linearizer *linearizer, const Instr *instr)
{
  Duties duties = duties_of(linearizer, instr);
  if (duties.checked)
    stop_at(linearizer, instr, has_flags(linearizer, &linearizer->builder, duties.checked),
            "gives a value that may come from one with a derivative in another file");
  set_flags(linearizer, &linearizer->builder, duties.set, true);
  return duties.may_write_statics ? hash_shared(linearizer, &linearizer->builder) : NULL;
}

void end_guard(Linearizer *linearizer, const Instr *instr, Value *hash)
{
  Builder *builder = &linearizer->builder;
  if (hash)
    stop_at(linearizer, instr, build_binary(builder, OP_NE, hash, hash_shared(linearizer, builder)),
            "changed a variable that has a derivative");
}
