/* How varied values pass through code with no body here. */
#include "analysis/activity_solver.h"
#include "analysis/library.h"

static void vary_exposed(Activity *activity, const Instr *writer)
{
  for_each (object, activity->points_to->objects)
    if (is_writable_at(activity->program, object, writer))
      vary_cell(activity, exposed_cell(activity->cells, object), writer, VARIED);
}

bool is_given_varied(const Activity *activity, const Instr *instr)
{
  for_each (operand, instr->operands)
    if (variation_of(activity, operand) == VARIED || read_cells(activity, instr, operand_at))
      return true;
  return false;
}

/* Whether the program ends before anything else can use what the instruction leaves. */
static bool is_last_words(const Program *program, const Instr *instr)
{
  const Block *block = instr->parent;
  while (block->last->op == OP_YIELD && block->owner->op == OP_IF)
    block = enclosing_block(block);
  return block->last->op == OP_UNREACHABLE && !program->has_landing;
}

/* The user's own code may use files too. A system library that does is in libc.def. */
static bool is_fed_by_leak(const Activity *activity, const Instr *instr, bool is_unknown)
{
  const KnownFunction *known = known_callee(instr);
  const Function *callee = called_function(instr);
  unsigned now = known && (known->flags & MAPS_FILE) ? NEVER : span_of(activity->program, instr).latest;
  bool reads_files =
      known ? known->flags & READS_FILE : is_unknown && instr->op == OP_CALL && !(callee && callee->is_library);
  return (is_unknown && activity->to_unknown_code.time < now) || (reads_files && activity->to_files.time < now) ||
         (reads_files && activity->to_users_code.time < now);
}

void vary_foreign(Activity *activity, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  const Function *callee = called_function(instr);
  bool is_detached = callee && callee->has_no_derivative;
  bool is_unknown = is_unknown_code(activity->program, instr) && !is_detached;
  bool is_given = is_given_varied(activity, instr) || (is_unknown && is_exposed_varied(activity, instr));
  bool is_fed = is_given || is_fed_by_leak(activity, instr, is_unknown);
  if (!is_fed || is_last_words(activity->program, instr))
    return;
  bool keeps_it = is_unknown && !(callee && callee->is_pure);
  if (keeps_it)
    leak(activity, &activity->to_unknown_code, instr);
  if (keeps_it && is_given && instr->op == OP_CALL && !(callee && callee->is_library))
    leak(activity, &activity->to_users_code, instr);
  if (is_given && known && (known->flags & WRITES_FILE) && !writes_to_terminal(instr))
    leak(activity, &activity->to_files, instr);
  map_add(&activity->fed, instr);
  for_each (result, instr->results)
    if (is_float(result->type) && !is_detached)
      vary(activity, result, VARIED);
  for (unsigned i = 0; i < instr->operands.count && !is_detached; i++)
    if (operand_use(instr, i) == 'w')
      write_cells(activity, instr, i, VARIED);
  if (keeps_it)
    vary_exposed(activity, instr);
}
