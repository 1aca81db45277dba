/* Refuse a call that is given nothing varied, but shows the signs of computing with it behind the program's back.

   Any unknown code could do so through memory that it was given before the derivative ran. Refusing all of it would
   refuse every logger and timer, so these look for the arrangement that such a computation needs. */
#include "analysis/library.h"
#include "diagnose/refusal.h"

#include <string.h>

static bool is_read_as_float(const Activity *activity, const Object *object)
{
  for_each (cell, activity->cells->by_object[object->id])
    if (cell->is_read && is_float(cell->type))
      return true;
  return false;
}

/* What the program only reads, after it has filled what it only writes; both hang from `parent`, or from statics. */
static const Object *engine_output(const Checker *checker, const Instr *call, const Object *parent)
{
  const Activity *activity = checker->activity;
  const Object *output = NULL;
  bool has_input = false;
  for_each (object, activity->points_to->objects) {
    bool is_sibling = object->parent && (parent->symbol ? object->parent->symbol != NULL : object->parent == parent);
    if (is_sibling)
      for_each (cell, activity->cells->by_object[object->id]) {
        has_input |= cell->varied_from < span_of(checker->program, call).latest && !is_read_as_float(activity, object);
        if (!object->is_written && cell->useful_until > span_of(checker->program, call).earliest)
          output = object;
      }
  }
  return has_input ? output : NULL;
}

/* A library may have been given buffers beforehand, with a handle to run them by, as a plan for an FFT is. The sign is
   a call with no result, between filling an array beside the handle and reading another. */
static bool check_engine(Checker *checker, const Instr *call)
{
  if (!is_unknown_code(checker->program, call) || call->operands.count != 2 ||
      (call->results.count && is_float(result_of(call)->type)))
    return false;
  TargetList handles = targets_of(checker->activity->points_to, operand_of(call, 1));
  for_each (handle, handles) {
    const Object *output = handle.object->parent ? engine_output(checker, call, handle.object->parent) : NULL;
    if (output)
      return refuse_overwrite(checker, call, output, false);
  }
  return false;
}

static bool holds_varied(const Checker *checker, const Object *object, const Instr *call)
{
  for_each (cell, checker->activity->cells->by_object[object->id])
    if (cell->is_written && cell->varied_from < span_of(checker->program, call).latest)
      return true;
  return false;
}

static bool is_awaited(const Checker *checker, const Object *object, const Instr *call)
{
  bool is_read = false;
  for_each (cell, checker->activity->cells->by_object[object->id]) {
    if (cell->is_written && cell->varied_from != NEVER)
      return false;
    is_read |= cell->useful_until > span_of(checker->program, call).earliest;
  }
  return is_read;
}

static bool reads_varied_static(const Checker *checker, const Function *function, const Instr *call)
{
  for_each (object, checker->activity->points_to->objects)
    if (object->symbol && is_one_of(object->symbol->users, function) && !is_one_of(object->symbol->writers, function) &&
        holds_varied(checker, object, call))
      return true;
  return false;
}

/* Another function of the unit, which the call may run or wake, reads a static that the program has filled and writes
   one that the program goes on to read. */
static bool check_worker(Checker *checker, const Instr *call)
{
  const KnownFunction *known = known_callee(call);
  bool is_unknown = is_unknown_code(checker->program, call);
  if (!is_unknown && !(known && (known->flags & SYNCHRONIZES)))
    return false;
  for_each (object, checker->activity->points_to->objects)
    if (object->symbol && object->symbol->writers.count && is_awaited(checker, object, call))
      for_each (writer, object->symbol->writers)
        if (!map_get(checker->program->reached, writer) && !writer->is_primal &&
            (writer->is_callback || (is_unknown && object->is_trusted && strcmp(writer->symbol->name, "main") != 0)) &&
            reads_varied_static(checker, writer, call)) {
          refuse_overwrite(checker, call, object, false);
          add_remark(checker, writer->location, "it may let '%s' run", writer->symbol->name);
          return true;
        }
  return false;
}

bool check_hidden_work(Checker *checker, const Instr *call)
{
  return call->op == OP_CALL && !(direct_callee(call) && direct_callee(call)->has_no_derivative) &&
         (check_engine(checker, call) || check_worker(checker, call));
}
