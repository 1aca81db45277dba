/* Refuse code with no body here, where a derivative would have to pass through it. */
#include "analysis/address.h"
#include "analysis/library.h"
#include "carried/libraries.h"
#include "diagnose/refusal.h"

#include <string.h>

static const char atomic_cure[] = "use a plain variable, with '#pragma omp atomic' if threads share it";
static const char swap_cure[] = "swap the bytes outside the differentiated call";
static const char text_cure[] =
    "keep the value in a variable, not in text or a file; if this reads other data, read it first, into memory of its "
    "own, or mark the function that writes the log 'no_derivative'";

/* Built-in functions that stand for something else in the source, and, with a null name, library functions that have a
   cure of their own. */
static const struct Construct {
  const char *prefix, *name, *cure;
} constructs[] = {
    {"GOMP_task", "this OpenMP task", "remove its pragma, or use 'parallel for' or 'sections'"},
    {"GOMP_parallel_reductions", "this reduction over OpenMP tasks", "remove the modifier 'task'"},
    {"GOMP_target", "this OpenMP offloading", "remove 'target' from its pragma"},
    {"GOMP_teams", "this OpenMP 'teams' construct", "use 'parallel'"},
    {"GOMP_single_copy", "this 'copyprivate' clause", "make the variable shared"},
    {"GOMP_loop_start", "this loop's 'scan', 'task' or 'conditional' modifier", "remove it, or the loop's pragma"},
    {"GOMP_", "this OpenMP construct", "remove its pragma"},
    {"__atomic_", "this atomic operation", atomic_cure},
    {"__sync_", "this atomic operation", atomic_cure},
    {"adjust_trampoline", "the address of a nested function",
     "pass it only to functions in this file that do not store it; -fopt-info-missed says where it escapes"},
    {"__gcc_nested_func_ptr", "the address of a nested function", "use -ftrampoline-impl=stack"},
    {"ia32_", "this vector intrinsic", "write the operation with C's operators"},
    {"bswap", NULL, swap_cure},
    {"hton", NULL, swap_cure},
    {"ntoh", NULL, swap_cure},
    {"mmap", NULL, "get the memory from 'malloc', or pass it as a listed parameter"},
    {"strto", NULL, text_cure},
    {"atof", NULL, text_cure},
    {"sscanf", NULL, text_cure},
    {"fscanf", NULL, text_cure},
    {"fread", NULL, text_cure},
};

static const struct Construct *construct_of(const Instr *instr)
{
  const Function *callee = called_function(instr);
  for (unsigned i = 0; callee && i < countof(constructs); i++)
    if (strncmp(callee->symbol->name, constructs[i].prefix, strlen(constructs[i].prefix)) == 0 &&
        (constructs[i].name || callee->is_library))
      return &constructs[i];
  return NULL;
}

static const char *foreign_name(const Checker *checker, const Instr *instr)
{
  if (construct_of(instr) && construct_of(instr)->name)
    return construct_of(instr)->name;
  if (instr->op != OP_CALL)
    return quoted(checker, instr->text, "this statement");
  const Function *callee = direct_callee(instr);
  if (!callee)
    return "this indirect call";
  return quoted(checker, (callee->is_entry_point ? callee->model : callee)->symbol->name, NULL);
}

const char *foreign_cure(const Instr *instr)
{
  if (instr->op != OP_CALL)
    return "write the operation in C";
  if (!direct_callee(instr))
    return "name the functions that its pointer may hold with 'targets', or call the function by name";
  if (construct_of(instr))
    return construct_of(instr)->cure;
  if (direct_callee(instr)->is_entry_point)
    return "a second derivative cannot pass through another file, so define it in this one";
  if (direct_callee(instr)->is_sealed)
    return "a record has no derivative, so call an adjoint instead";
  if (direct_callee(instr)->is_derivative)
    return "a function cannot call its own derivative, so give each order a function of its own";
  if (direct_callee(instr)->is_variadic && direct_callee(instr)->can_lift)
    return "pass the values in an array, not as variable arguments";
  if (library_cure(direct_callee(instr)))
    return library_cure(direct_callee(instr));
  if (direct_callee(instr)->is_library)
    return "keep values that depend on the listed parameters away from it, or give it a rule with 'tangent_of'";
  return "define it in this file, or mark it 'no_derivative' if it should count as a constant, or give it a rule with "
         "'tangent_of'";
}

bool refuse_foreign(Checker *checker, const Instr *instr, const char *problem, const char *cure)
{
  refuse(checker, instr, "%s: %s; %s", foreign_name(checker, instr), problem, cure);
  const Activity *activity = checker->activity;
  bool is_unknown = is_unknown_code(checker->program, instr);
  Leak leak = is_unknown && activity->to_unknown_code.through ? activity->to_unknown_code
              : activity->to_files.through                    ? activity->to_files
                                                              : activity->to_users_code;
  if (leak.through && leak.through != instr && !is_given_varied(activity, instr))
    add_remark(checker, leak.through->location, "a value that depends on a listed parameter is handed over here");
  return true;
}

static bool refuse_result(Checker *checker, const Instr *instr)
{
  return refuse_foreign(checker, instr, "its result may depend on a listed parameter, and its derivative is unknown",
                        foreign_cure(instr));
}

bool refuse_overwrite(Checker *checker, const Instr *instr, const Object *object, bool is_passed)
{
  const Obstacle *region =
      instr->obstacle ? instr->obstacle : procedure_of(checker->program, instr)->original->obstacle;
  if (region && region->kind == OBSTACLE_REGION)
    return refuse_region(checker, procedure_of(checker->program, instr), region, object->name);
  if (object->kind == OBJECT_UNKNOWN && instr->results.count && result_of(instr)->type == TY_PTR)
    return refuse_result(checker, instr);
  const char *problem = arena_printf(checker->program->arena, "it may write %s, on which an output depends",
                                     quoted(checker, object->name, "memory"));
  const Function *callee = called_function(instr);
  if (!callee || callee->is_library || callee->can_lift || callee->is_derivative || callee->is_entry_point ||
      library_cure(callee))
    return refuse_foreign(checker, instr, problem, foreign_cure(instr));
  return refuse_foreign(
      checker, instr, problem,
      is_passed ? "define it in this file, or declare its parameter as a pointer to const if it only reads, "
                  "or give it rules with 'tangent_of' and 'pullback_of'"
                : "define it in this file, or mark it 'no_derivative' if it writes no such value");
}

/* The caller would get a null shadow, which means a constant. */
bool check_pointer_output(Checker *checker, const Instr *instr)
{
  const Activity *activity = checker->activity;
  bool is_output = instr->op == OP_STORE ? may_point_to(activity->points_to, operand_of(instr, 0), OBJECT_LISTED)
                                         : instr == primal_of(checker->program)->body->last &&
                                               checker->program->has_listed_result && instr->operands.count;
  const Value *pointer = is_output ? operand_of(instr, instr->op == OP_STORE) : NULL;
  const Instr *source = pointer ? root_of(pointer)->definition : NULL;
  if (!pointer || !may_point_to(activity->points_to, pointer, OBJECT_UNKNOWN) || !pointer->pointee ||
      !pointer->pointee->holds_float)
    return false;
  source = source && map_get(&activity->fed, source) ? source : activity->to_unknown_code.through;
  return source && source->op == OP_CALL && !(direct_callee(source) && direct_callee(source)->has_no_derivative) &&
         refuse_result(checker, source);
}

bool check_foreign(Checker *checker, const Instr *instr)
{
  const Activity *activity = checker->activity;
  const Function *callee = called_function(instr);
  bool is_detached = callee && callee->has_no_derivative;
  if (!map_get(&activity->fed, instr))
    return false;
  for_each (result, instr->results)
    if (is_active(activity, result))
      return refuse_result(checker, instr);
  for (unsigned i = 0; i < instr->operands.count; i++) {
    CellList written = operand_use(instr, i) == 'w' ? cells_at(activity->cells, instr, i) : (CellList){0};
    for_each (cell, written)
      if (is_useful_after(activity, cell, instr) && (!is_detached || is_varied_before(activity, cell, instr)))
        return instr->passing && instr->passing[i].kind == PASS_RESULT
                   ? refuse_result(checker, instr)
                   : refuse_overwrite(checker, instr, cell->object, true);
  }
  if (is_unknown_code(checker->program, instr) && !is_detached && !(callee && callee->is_pure))
    for_each (object, activity->points_to->objects)
      if (is_writable_at(checker->program, object, instr) &&
          is_useful_after(activity, exposed_cell(activity->cells, object), instr))
        return refuse_overwrite(checker, instr, object, false);
  return false;
}

bool check_reallocation(Checker *checker, const Instr *call)
{
  const KnownFunction *known = known_callee(call);
  const Value *old = known && (known->flags & ALLOCATES) ? argument_used_as(known, call, 'f') : NULL;
  return old && has_shadow(checker->shadows, old) && may_point_to(checker->activity->points_to, old, OBJECT_LISTED) &&
         !is_modular(checker->program) &&
         refuse(checker, call,
                "'%s': the block may be the caller's, whose shadow cannot be resized; allocate a new block and copy "
                "into it",
                known->name);
}
