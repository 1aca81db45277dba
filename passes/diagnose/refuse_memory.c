/* Refuse accesses that would lose a derivative, or that shadow memory could not follow. */
#include "analysis/loans.h"
#include "analysis/address.h"
#include "analysis/untyped.h"
#include "diagnose/refusal.h"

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

bool refuse_unlisted(Checker *checker, const Instr *load, const Object *object, const Instr *store)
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
  else if (object->shape && !object->shape->may_reach_float)
    refuse(checker, store,
           "%s: it leads to memory that is not declared to hold floating-point data, so the derivative stored here "
           "is lost; declare that pointer as 'void *' or with the data's type, and list it",
           name);
  else
    refuse(checker, store, "%s: it is not listed, so the derivative stored here is lost; add \"%s\" to '%s'", name,
           root->name ? root->name : "it", checker->program->is_named ? "derivative_of" : "differentiable");
  checker->refusal.to_list = root->symbol || checker->program->is_named ? NULL : root->name;
  add_remark(checker, load->location, "the value is read back here");
  return true;
}

bool refuse_unknown_pointer(Checker *checker, const Instr *load)
{
  return refuse(checker, load,
                "this pointer: it came from code that is not in this file, which may know values that depend on a "
                "listed parameter; define that code here, or pass the memory as a listed parameter");
}

static bool check_read(Checker *checker, const Instr *load, const Cell *cell)
{
  unsigned time = span_of(checker->program, load).latest;
  if (cell->object->kind == OBJECT_UNKNOWN)
    return reads_varied_unknown(checker->activity, load) && refuse_unknown_pointer(checker, load);
  if (cell->object->kind == OBJECT_UNLISTED && !cell->object->is_improbable)
    for_each (other, cell->neighbours)
      if (other->varied_from < time)
        return refuse_unlisted(checker, load, cell->object, other->first_store);
  return false;
}

/* The variable, such as the head of a list, whose value on entry may be the address of an access. */
static const Object *static_behind(const Checker *checker, const Instr *access)
{
  TargetList targets = targets_of(checker->activity->points_to, operand_of(access, 0));
  for_each (target, targets)
    for (const Object *holder = target.object->parent; holder && target.object->is_improbable; holder = holder->parent)
      if (holder->symbol)
        return holder;
  return NULL;
}

static bool refuse_blind(Checker *checker, const Instr *access, Target target)
{
  bool is_in_pointer =
      (target.blind->op == OP_LOAD || target.blind->op == OP_STORE) && access_type(target.blind) == TY_PTR;
  const Object *head = is_in_pointer ? static_behind(checker, target.blind) : NULL;
  const char *cause =
      target.blind->op == OP_COPY   ? "was copied as plain bytes; copy it by assignment"
      : target.blind->op == OP_CALL ? "came from a function that is not in this file; define that function here"
      : is_in_pointer
          ? "was kept where it has no shadow; keep it in a local variable, or in a listed parameter with its real type"
          : "was kept in an integer; keep it in a pointer, and cast it only to align it";
  const char *name = quoted(checker, target.object->name, "active memory");
  if (head)
    refuse(checker, access,
           "this pointer to %s: it was kept where it has no shadow, in what '%s' may lead to from an earlier call; set "
           "'%s' on entry to the differentiated function, or make it a local variable",
           name, head->name, head->name);
  else
    refuse(checker, access, "this pointer to %s: it %s", name, cause);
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

/* Memory that another unit lends for pointers to be put in, and what it leads to. See clear_mixed. */
static bool is_lent_arena(const Program *program, const Object *object)
{
  for (; object && program->is_exported; object = object->parent)
    for_each (cell, object->pointers)
      if (cell->is_stored)
        return true;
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
    return write->op == OP_FILL && !fills_shared_bytes(checker->activity->points_to, write) &&
           (object->pointers.count || (object->shape && object->shape->holds_pointer));
  return (object->shape && contents_at(object->shape, cell->place).has_mixed_union) ||
         (stores_to_mixed_cell(checker->shadows, write) && !is_lent_arena(checker->program, object));
}

/* Whether a phantom load of the copy, which are in the branch just before it, reads a cell as its own type. */
static bool is_spelled(const Checker *checker, const Instr *copy, const Cell *cell)
{
  if (is_integer(cell->type) && (contents_of(copy->shape).types & INTEGER_TYPES) &&
      cell->place.run.stride % copy->shape->size && access_size(copy) != type_size(cell->type))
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
  if (copy->shape->kind == SHAPE_SCALAR && is_integer(copy->shape->scalar))
    return false;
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

bool check_access(Checker *checker, const Instr *access)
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
    return !copies_only_bytes(activity->points_to, access) &&
           refuse(checker, access,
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

bool check_statics(Checker *checker)
{
  const Instr *last = primal_of(checker->program)->body->last;
  for_each (object, checker->activity->points_to->objects)
    for_each (cell, checker->activity->cells->by_object[object->id])
      if (object->symbol && object->is_output && !object->is_shared && cell->varied_from != NEVER)
        return refuse(checker, cell->first_store ? cell->first_store : last,
                      "'%s': the caller gets its address, but its shadow ends with the call; write into memory that "
                      "the caller passes",
                      object->name);
  return false;
}
