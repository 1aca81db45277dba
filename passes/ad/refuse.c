/* Every refusal. Each is a place where something varied meets something useful with no derivative between them.

   Needs:  activity and shadows.
   Leaves: a program that the later passes cannot fail on. */
#include "ad/refuse.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "host.h"

#include <string.h>

typedef struct Checker {
  const Shadows *shadows;
  const Activity *activity;
  const Program *program;
  Diagnostic refusal;
} Checker;

__attribute__((format(printf, 3, 4))) static void add_remark(Checker *checker, Location location, const char *format,
                                                             ...)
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

static void add_calls(Checker *checker, const Procedure *procedure)
{
  if (!procedure->first_call)
    return;
  add_calls(checker, procedure->first_caller);
  add_inlined_calls(checker, procedure->first_call->site);
  add_remark(checker, procedure->first_call->location, "in this call of '%s'", procedure->original->symbol->name);
}

static void begin_refusal(Checker *checker, const Procedure *procedure)
{
  const Function *primal = checker->program->procedures.items[0]->original;
  add_remark(checker, primal->location, "function '%s' is not differentiable", primal->symbol->name);
  add_remark(checker, primal->location, "when differentiating this function definition");
  add_calls(checker, procedure);
}

/* Always true, for its callers to return. */
__attribute__((format(printf, 3, 4))) static bool refuse(Checker *checker, const Instr *instr, const char *format, ...)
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

static const char *quoted(const Checker *checker, const char *name, const char *otherwise)
{
  return name ? arena_printf(checker->program->arena, "'%s'", name) : otherwise;
}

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

static const char *foreign_cure(const Instr *instr)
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

static const char *name_behind(const Checker *checker, const Value *pointer)
{
  TargetList targets = targets_of(checker->activity->points_to, pointer);
  for_each (target, targets)
    if (target.object->name)
      return target.object->name;
  return pointer->name;
}

static const char *active_name(const Checker *checker, const Function *function)
{
  for_each_nested (instr, function->body)
    for_each (operand, instr->operands)
      if (operand->name && is_active(checker->activity, operand))
        return quoted(checker, operand->name, NULL);
  return "a value";
}

/* The deepest one, since a nonlocal goto is nearer to the cause than its label. */
static bool check_obstacles(Checker *checker)
{
  for (unsigned i = checker->program->procedures.count; i-- > 0;) {
    const Procedure *procedure = checker->program->procedures.items[i];
    const Obstacle *obstacle = procedure->original->obstacle;
    if (obstacle && needs_derivative(checker->shadows, procedure)) {
      begin_refusal(checker, procedure);
      add_remark(checker, obstacle->location, "cannot differentiate through %s: %s is active in the same function; %s",
                 obstacle->what, active_name(checker, procedure->copy), obstacle->cure);
      return true;
    }
  }
  return false;
}

static bool refuse_foreign(Checker *checker, const Instr *instr, const char *problem, const char *cure)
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

static bool check_foreign(Checker *checker, const Instr *instr)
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

static bool check_reallocation(Checker *checker, const Instr *call)
{
  const KnownFunction *known = known_callee(call);
  const Value *old = known && (known->flags & ALLOCATES) ? argument_used_as(known, call, 'f') : NULL;
  return old && has_shadow(checker->shadows, old) && may_point_to(checker->activity->points_to, old, OBJECT_LISTED) &&
         refuse(checker, call,
                "'%s': the block may be the caller's, whose shadow cannot be resized; allocate a new block and copy "
                "into it",
                known->name);
}

static const char bits_cure[] = "use floating-point operations such as 'frexp', 'ldexp' and 'copysign' instead";

static const char *name_of_bits(const Checker *checker, const Value *bits)
{
  while (!bits->name && (defined_by(bits, OP_BITCAST) || defined_by(bits, OP_CONVERT)))
    bits = operand_of(bits->definition, 0);
  return !bits->name && defined_by(bits, OP_LOAD) ? name_behind(checker, operand_of(bits->definition, 0)) : bits->name;
}

static bool check_arithmetic(Checker *checker, const Instr *instr)
{
  const Activity *activity = checker->activity;
  if (instr->op == OP_MATH || !is_active(activity, result_of(instr)))
    return false;
  const Value *first = operand_of(instr, 0);
  if (instr->op == OP_BITCAST && !variation_of(activity, first))
    return refuse_foreign(checker, first->definition, "its result is used as the bits of a floating-point value",
                          foreign_cure(first->definition));
  if (moves_bits(instr) ? !is_integer(result_of(instr)->type) || type_size(result_of(instr)->type) >= 4
                        : is_float(first->type))
    return false;
  return refuse(checker, instr, "integer arithmetic on the bits of %s: it has no derivative; %s",
                quoted(checker, name_of_bits(checker, first), "a floating-point value"), bits_cure);
}

/* An integer stands for one float of its own size. */
static bool check_carrier(Checker *checker, const Instr *access, const Cell *cell)
{
  unsigned floats = listed_floats(cell), size = type_size(cell->type);
  for_each (other, cell->neighbours)
    if (other->type != TY_COUNT && is_float(other->type))
      floats |= 1U << other->type;
  bool fits = size == 4 ? !(floats & ~(1U << TY_F32)) : size == 8 && !(floats & ~(1U << TY_F64));
  return !fits &&
         refuse(checker, access,
                "this %u-byte integer access to %s: it moves floating-point data in pieces of another size; use "
                "'memcpy' or the data's own type",
                size, quoted(checker, cell->object->name, "memory"));
}

static bool refuse_unlisted(Checker *checker, const Instr *load, const Object *object, const Instr *store)
{
  const Object *root = object;
  while (root->parent)
    root = root->parent;
  const char *name = quoted(checker, root->name, "this pointer");
  if (root->symbol)
    refuse(checker, store,
           "%s: memory behind a global pointer has no shadow, so the derivative stored here is lost; pass the memory "
           "as a listed parameter",
           name);
  else
    refuse(checker, store,
           "%s: it is not listed, so the derivative stored here is lost; add \"%s\" to 'differentiable'", name,
           root->name ? root->name : "it");
  add_remark(checker, load->location, "the value is read back here");
  return true;
}

static bool check_read(Checker *checker, const Instr *load, const Cell *cell)
{
  unsigned time = span_of(checker->program, load).latest;
  if (cell->object->kind == OBJECT_UNKNOWN)
    return reads_varied_unknown(checker->activity, load) &&
           refuse(checker, load,
                  "this pointer: it came from code that is not in this file, which may know values that depend on a "
                  "listed parameter; define that code here, or pass the memory as a listed parameter");
  if (cell->object->kind == OBJECT_UNLISTED && !cell->object->is_improbable)
    for_each (other, cell->neighbours)
      if (other->varied_from < time)
        return refuse_unlisted(checker, load, cell->object, other->first_store);
  return false;
}

static bool refuse_blind(Checker *checker, const Instr *access, Target target)
{
  const char *cause =
      target.blind->op == OP_COPY   ? "was copied as plain bytes; copy it by assignment"
      : target.blind->op == OP_CALL ? "came from a function that is not in this file; define that function here"
      : has_property(target.blind, IS_ACCESS) && access_type(target.blind) == TY_PTR
          ? "was kept where it has no shadow; keep it in a local variable, or in a listed parameter with its real type"
          : "was kept in an integer; keep it in a pointer";
  refuse(checker, access, "this pointer to %s: it %s", quoted(checker, target.object->name, "active memory"), cause);
  add_remark(checker, target.blind->location, "the pointer loses its shadow here");
  return true;
}

/* Unknown code may have returned a pointer into any object that it was given. */
static bool check_unknown_write(Checker *checker, const Instr *write)
{
  const Activity *activity = checker->activity;
  if (!may_point_to(activity->points_to, operand_of(write, 0), OBJECT_UNKNOWN) ||
      (write->op == OP_STORE && !is_float(access_type(write))))
    return false;
  bool stores_varied = write->op == OP_STORE && variation_of(activity, operand_of(write, 1));
  for_each (object, activity->points_to->objects) {
    const Cell *cell = object->kind == OBJECT_UNKNOWN ? NULL : exposed_cell(activity->cells, object);
    if (cell && is_useful_after(activity, cell, write) && (stores_varied || is_varied_before(activity, cell, write)))
      return refuse(
          checker, write,
          "this pointer: it came from code that is not in this file, and may point into %s; define that code here",
          quoted(checker, object->name, "active memory"));
  }
  return false;
}

static bool is_callers_mixed_memory(const Checker *checker, const Instr *write, const Cell *cell)
{
  const Object *object = cell->object;
  if (object->kind != OBJECT_LISTED || write->is_spelled_out)
    return false;
  if (write->op == OP_LOAD)
    return write->is_phantom && has_shadow(checker->shadows, result_of(write)) && object->shape &&
           contents_at(object->shape, cell->place).has_mixed_union;
  if (write->op != OP_STORE)
    return write->op == OP_FILL && (object->pointers.count || (object->shape && object->shape->holds_pointer));
  return (object->shape && contents_at(object->shape, cell->place).has_mixed_union) ||
         stores_to_mixed_cell(checker->shadows, write);
}

/* Whether a phantom load of the copy, which are in the branch just before it, reads a cell as its own type. */
static bool is_spelled(const Checker *checker, const Instr *copy, const Cell *cell)
{
  if (is_integer(cell->type) && (contents_of(copy->shape).types & INTEGER_TYPES) &&
      cell->place.run.stride % copy->shape->size)
    return false;
  for_each_nested (load, copy->previous->blocks[0]) {
    CellList read = load->op == OP_LOAD ? cells_at(checker->activity->cells, load, 0) : (CellList){0};
    for_each (other, read)
      if (other->object == cell->object && is_float(other->type) && places_overlap(other->place, cell->place) &&
          (is_float(cell->type) ? other->type == cell->type : type_size(other->type) == type_size(cell->type)))
        return true;
  }
  return false;
}

/* A layout is only a guess, which the types that the source is written with can refute. */
static bool leaves_out_derivative(const Checker *checker, const Instr *copy)
{
  const Activity *activity = checker->activity;
  bool is_used = false;
  CellList sources = cells_at(activity->cells, copy, 1), destinations = cells_at(activity->cells, copy, 0);
  for_each (cell, destinations)
    is_used |= is_useful_after(activity, cell, copy);
  const PointsTo *points_to = activity->points_to;
  if (is_used && contents_of(copy->shape).has_float_union &&
      (may_point_to(points_to, operand_of(copy, 0), OBJECT_LISTED) ||
       may_point_to(points_to, operand_of(copy, 1), OBJECT_LISTED)))
    return true;
  for_each (source, sources)
    for_each (cell, source->neighbours)
      if (cell->type != TY_COUNT && cell->varied_from < span_of(checker->program, copy).latest && !cell->is_doubtful &&
          (is_used || !is_float(cell->type)) && !is_spelled(checker, copy, cell))
        return true;
  return false;
}

static bool check_access(Checker *checker, const Instr *access)
{
  const Activity *activity = checker->activity;
  bool is_load = access->op == OP_LOAD;
  bool is_active_access = is_load ? is_active(activity, result_of(access)) : writes_derivative(activity, access);
  if (!is_load && check_unknown_write(checker, access))
    return true;
  CellList cells = cells_at(activity->cells, access, 0);
  for_each (cell, cells)
    if (is_callers_mixed_memory(checker, access, cell))
      return refuse(checker, access,
                    "this access to %s: its shadow would have to hold both numbers and pointers in the same bytes; "
                    "use separate fields, by name",
                    quoted(checker, cell->object->name, "listed memory"));
  if (!is_active_access && !(access->op == OP_COPY && access->is_spelled_out && leaves_out_derivative(checker, access)))
    return false;
  if (access->op == OP_COPY)
    return refuse(checker, access,
                  "this copy of %s: where its floating-point data lies is not known; assign the numbers one by one, "
                  "or copy through pointers of their own type",
                  quoted(checker, name_behind(checker, operand_of(access, 1)), "memory"));
  TargetList targets = targets_of(activity->points_to, operand_of(access, 0));
  for_each (target, targets)
    if (has_lost_shadow(target) && checker->shadows->is_shadowed[target.object->id])
      return refuse_blind(checker, access, target);
  bool is_carrier = access->op != OP_FILL && is_integer(access_type(access)) &&
                    variation_of(activity, is_load ? result_of(access) : operand_of(access, 1));
  for_each (cell, cells)
    if ((is_load && check_read(checker, access, cell)) || (is_carrier && check_carrier(checker, access, cell)))
      return true;
  return false;
}

static bool check_statics(Checker *checker)
{
  const Instr *last = primal_of(checker->program)->body->last;
  for_each (object, checker->activity->points_to->objects)
    for_each (cell, checker->activity->cells->by_object[object->id])
      if (object->symbol && object->is_output && cell->varied_from != NEVER)
        return refuse(checker, cell->first_store ? cell->first_store : last,
                      "'%s': the caller gets its address, but its shadow ends with the call; write into memory that "
                      "the caller passes",
                      object->name);
  return false;
}

static bool check_instr(Checker *checker, const Instr *instr)
{
  if (has_property(instr, IS_PURE))
    return check_arithmetic(checker, instr);
  if (has_property(instr, IS_ACCESS))
    return check_access(checker, instr);
  return (instr->op == OP_CALL || instr->op == OP_OPAQUE) &&
         (check_foreign(checker, instr) || check_reallocation(checker, instr));
}

static bool check_program(Checker *checker)
{
  if (check_obstacles(checker))
    return true;
  for_each (procedure, checker->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (check_instr(checker, instr))
        return true;
  return check_statics(checker);
}

bool refuse_if_wrong(const Shadows *shadows)
{
  Checker checker = {shadows, shadows->activity, shadows->activity->program, {0}};
  if (!check_program(&checker))
    return false;
  checker.program->module->host->report(&checker.refusal);
  return true;
}
