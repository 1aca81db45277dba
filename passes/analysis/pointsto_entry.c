/* What memory points to when the call begins.

   The caller's memory is made up as it is explored: the first load from a pointer cell gives it a child. Objects of
   the caller's may really overlap, which activity need not know, since all listed memory is active anyway. */
#include "analysis/address.h"
#include "analysis/library.h"
#include "analysis/pointsto_solver.h"
#include "ir/const.h"

enum { DEEPEST_CHILD = 6, MOST_DISTINCT = 48, MOST_OBJECTS = 4000 };

bool is_address_taken_elsewhere(const Program *program, const Symbol *symbol)
{
  for_each (taker, symbol->address_takers)
    if (!map_get(program->reached, taker))
      return true;
  return symbol->is_in_initializer;
}

/* Whether it may hold pointers, with shadows, that code elsewhere has put there. */
static bool is_borrowing(const Object *object)
{
  return object->is_rewired && can_hold_shadows(object);
}

static const Object *root_object(const Object *object)
{
  while (object->parent)
    object = object->parent;
  return object;
}

/* Types that point to one another have too many paths to tell apart. Separate arrays of constants stay so. */
static Object *like_cousin(const PointsTo *points_to, const Object *parent, ObjectKind kind, const Shape *shape)
{
  if (points_to->objects.count < MOST_DISTINCT || (kind != OBJECT_LISTED && !(shape && shape->holds_pointer)))
    return NULL;
  for_each (other, points_to->objects)
    if (other->parent && other->kind == kind && other->shape == shape && other->is_detached == parent->is_detached &&
        root_object(other) == root_object(parent))
      return other;
  return NULL;
}

/* A linked structure folds onto the ancestor of its own shape. */
static Object *child_of(PointsTo *points_to, Object *parent, const Shape *shape)
{
  ObjectKind kind = parent->kind == OBJECT_LISTED || is_borrowing(parent) ? OBJECT_LISTED : OBJECT_UNLISTED;
  unsigned depth = 0;
  for (Object *ancestor = parent; ancestor && ancestor->kind == kind; ancestor = ancestor->parent, depth++)
    if (shape && ancestor->shape == shape && !ancestor->is_private) {
      ancestor->is_linked = true;
      return ancestor;
    }
  Object *cousin = like_cousin(points_to, parent, kind, shape);
  if (cousin) {
    cousin->is_linked = true;
    return cousin;
  }
  if (depth >= DEEPEST_CHILD || (depth > 1 && points_to->objects.count > MOST_OBJECTS)) {
    parent->shape = NULL;
    return parent;
  }
  Object *child = new_object(points_to, kind, parent->name, shape);
  child->parent = parent;
  child->is_detached = parent->is_detached;
  return child;
}

/* Whether a pointer that is set elsewhere may be to a variable that matters. Any other counts as the caller's memory.
   Pointers to floats are cast freely, but a pointer to a pointer is taken at its word. */
static bool may_lead_to(const Shape *pointee, const Shape *variable)
{
  bool is_array = variable && variable->kind == SHAPE_ARRAY;
  while (variable && variable->kind == SHAPE_ARRAY)
    variable = variable->element;
  if (!variable || !pointee || (is_array && variable->size == 1))
    return true;
  /* Were a typed pointer read as anything else, integers would carry it, and soon all pointers would lead anywhere. */
  if (variable->kind == SHAPE_SCALAR && variable->element)
    return pointee == variable && variable->may_reach_float;
  if (pointee->size == 1)
    return true;
  if (!variable->may_reach_float)
    return pointee->holds_float;
  return pointee->kind == SHAPE_SCALAR && pointee->scalar == TY_PTR && variable->kind == SHAPE_SCALAR
             ? pointee == variable
             : pointee->may_reach_float;
}

/* An allocator's pointer to bytes may have been set to a static buffer that the program never names. */
static SymbolList pools_behind(const Object *object, const Instr *reader)
{
  const Shape *pointee = reader->op == OP_LOAD ? result_of(reader)->pointee : NULL;
  return reader->op == OP_LOAD && (!pointee || pointee->size == 1) ? object->symbol->buffers : (SymbolList){0};
}

/* Shadows of statics start as zero, so what a static points to on entry comes with no shadow. */
static void add_initial_pointers(PointsTo *points_to, TargetList *list, const Object *object, Place place,
                                 const Instr *reader)
{
  const Symbol *symbol = object->symbol;
  for_each (pointer, symbol->pointers)
    if (places_overlap(place, (Place){.run = {pointer.offset, 0, 8}}))
      add_target(points_to, list,
                 (Target){static_object(points_to, pointer.target), {.run.offset = pointer.addend}, reader});
  SymbolList buffers = pools_behind(object, reader);
  for_each (buffer, buffers)
    add_target(points_to, list, (Target){static_object(points_to, buffer), anywhere, reader});
  const Shape *pointee = reader->op == OP_LOAD ? result_of(reader)->pointee : NULL;
  for_each (user, symbol->users)
    if (!map_get(points_to->program->reached, user))
      for_each (other, points_to->objects)
        if (other->symbol && other != object && may_lead_to(pointee, other->shape) &&
            is_one_of(other->symbol->address_takers, user))
          add_target(points_to, list, (Target){other, anywhere, reader});
}

static bool comes_before(const Program *program, const Instr *first, const Instr *second)
{
  if (span_of(program, first).latest < span_of(program, second).earliest)
    return true;
  while (first && first != second)
    first = first->next;
  return first != NULL;
}

/* Whether `store` has always run when `reader` does. */
static bool dominates(const Program *program, const Instr *store, const Instr *reader)
{
  for (const Instr *outer = reader; outer; outer = outer->parent->owner)
    if (outer->parent == store->parent)
      return comes_before(program, store, outer);
  /* The phantom stores of a fill or a copy are under a branch that is always taken. */
  const Instr *owner = store->parent->owner;
  if (owner && owner->op == OP_IF && store->parent == owner->blocks[0] && const_equals(operand_of(owner, 0), 1))
    return dominates(program, owner, reader);
  /* A callee's span covers all its calls, which are in the store's block if they are within that block's time. */
  Span span = span_of(program, reader);
  return procedure_of(program, reader)->first_call && !procedure_of(program, store)->first_call &&
         !enclosing_loop(store->parent) && span_of(program, store).latest < span.earliest &&
         span.latest < span_of(program, store->parent->last).earliest;
}

/* An earlier call may have left there any static that the program stores. */
static void add_earlier_pointers(PointsTo *points_to, TargetList *list, const Object *object, Place place,
                                 const Instr *reader)
{
  for_each (cell, object->pointers)
    for_each (target, cell->targets)
      if (target.object->symbol && places_overlap(cell->place, place))
        add_target(points_to, list, (Target){target.object, target.place, reader});
}

/* Whether a static pointer is seen to lead to variables, so that it is unlikely to lead to the heap on entry. */
static bool leads_to_variables(const Object *object, Place place)
{
  for_each (pointer, object->symbol->pointers)
    if (!pointer.target->is_constant && places_overlap(place, (Place){.run = {pointer.offset, 0, 8}}))
      return true;
  for_each (cell, object->pointers)
    for_each (target, cell->targets)
      if ((target.object->kind == OBJECT_STACK || (target.object->symbol && !target.object->symbol->is_constant)) &&
          places_overlap(cell->place, place))
        return true;
  return false;
}

/* The caller need not fill in a shadow pointer that is declared to reach no floats. Past the end of a struct is the
   rest of a larger one, whose declaration is not known, unless it looks like the next in an array. */
static bool is_plain_pointer(const Object *object, Place place, const Shape *pointee)
{
  const Shape *shape = object->shape;
  if (object->kind != OBJECT_LISTED || !shape)
    return false;
  Contents declared = contents_at(shape, place);
  bool is_past_end = shape->kind == SHAPE_RECORD && shape->may_reach_float && !place.run.stride &&
                     place.run.offset >= shape->size &&
                     (!contents_of(shape).has_pointer_to_float || (pointee && pointee->may_reach_float));
  return (declared.types & 1U << TY_PTR) && !declared.has_pointer_to_float && !is_past_end;
}

bool is_behind_parameter(const Object *object)
{
  return root_object(object)->kind == OBJECT_LISTED && !root_object(object)->made_by;
}

bool may_be_extended_elsewhere(const Program *program, const Object *object)
{
  return is_modular(program) && object->kind == OBJECT_LISTED && object->shape && object->shape->kind == SHAPE_RECORD &&
         (program->is_exported || !is_behind_parameter(object));
}

void add_entry_value(PointsTo *points_to, TargetList *list, Object *object, Place place, const Instr *reader)
{
  bool starts_empty = object->kind == OBJECT_STACK || object->kind == OBJECT_HEAP;
  if ((starts_empty && !is_borrowing(object)) || object->kind == OBJECT_UNKNOWN ||
      (object->symbol && object->symbol->function))
    return;
  const PointerCell *exact = pointer_cell(points_to, object, place);
  for_each (store, exact->definers)
    if (!object->is_rewired && dominates(points_to->program, store, reader))
      return;
  if (object->symbol) {
    add_initial_pointers(points_to, list, object, place, reader);
    add_earlier_pointers(points_to, list, object, place, reader);
  }
  if (object->symbol && object->symbol->is_constant && object->symbol->is_defined)
    return;
  bool is_improbable =
      object->is_improbable || (object->symbol && !object->is_shared &&
                                (leads_to_variables(object, place) || pools_behind(object, reader).count));
  for_each (cell, object->pointers)
    if (cell->has_entry_value && places_overlap(cell->place, place)) {
      for_each (target, cell->targets)
        target.object->is_improbable |= is_improbable && target.object->parent == object;
      return;
    }
  const Shape *pointee = reader->op == OP_LOAD ? result_of(reader)->pointee : NULL;
  /* Bytes that are declared to reach floats are raw storage. */
  bool is_raw = pointee && pointee->kind == SHAPE_SCALAR && pointee->size == 1 && is_modular(points_to->program) &&
                object->shape && contents_at(object->shape, place).has_pointer_to_float;
  Object *child = child_of(points_to, object, is_raw ? NULL : pointee);
  child->is_improbable |= is_improbable;
  bool is_plain = is_plain_pointer(object, place, pointee);
  bool is_blind = is_plain && !may_be_extended_elsewhere(points_to->program, child);
  child->is_plain_struct |= is_plain && !is_blind;
  child->is_plain_bytes |=
      is_blind && is_modular(points_to->program) && pointee && pointee->kind == SHAPE_SCALAR && pointee->size == 1;
  PointerCell *cell = pointer_cell(points_to, object, place);
  cell->has_entry_value = true;
  add_target(points_to, &cell->targets, (Target){.object = child, .blind = is_blind ? reader : NULL});
}
