/* The solver visits every instruction in order until nothing grows. */
#include "analysis/address.h"
#include "analysis/library.h"
#include "analysis/loans.h"
#include "analysis/pointsto_solver.h"
#include "ir/const.h"

Object *new_object(PointsTo *points_to, ObjectKind kind, const char *name, const Shape *shape)
{
  Object *object = arena_new(points_to->program->arena, Object);
  *object = (Object){.kind = kind, .id = points_to->objects.count, .name = name, .shape = shape};
  list_push(points_to->program->arena, points_to->objects, object);
  return object;
}

/* Many sets are merged into one in a row, so a search tells every object of the set where it is. */
static Target *find_target(TargetList list, const Object *object)
{
  if (object->last_seen_at < list.count && list.items[object->last_seen_at].object == object)
    return &list.items[object->last_seen_at];
  Target *found = NULL;
  for_each (target, list) {
    target.object->last_seen_at = target_at;
    found = target.object == object ? &list.items[target_at] : found;
  }
  return found;
}

void add_target(PointsTo *points_to, TargetList *list, Target target)
{
  Target *old = find_target(*list, target.object);
  if (old) {
    points_to->changed |= join_places(&old->place, target.place) || (target.blind && !old->blind);
    old->blind = old->blind ? old->blind : target.blind;
    return;
  }
  list_push(points_to->program->arena, *list, target);
  points_to->changed = true;
}

TargetList *set_of(PointsTo *points_to, const Value *value)
{
  return map_entry(&points_to->targets, value, sizeof(TargetList));
}

TargetList targets_of(const PointsTo *points_to, const Value *value)
{
  const TargetList *list = map_get(&points_to->targets, value);
  return list ? *list : (TargetList){0};
}

static void add_targets(PointsTo *points_to, TargetList *list, TargetList more, const Instr *blind)
{
  for_each (target, more) {
    target.blind = target.blind ? target.blind : blind;
    add_target(points_to, list, target);
  }
}

void flow(PointsTo *points_to, const Value *to, const Value *from)
{
  TargetList more = targets_of(points_to, from);
  if (more.count)
    add_targets(points_to, set_of(points_to, to), more, NULL);
}

Object *static_object(PointsTo *points_to, Symbol *symbol)
{
  Object *object = map_get(&points_to->objects_by_source, symbol);
  if (!object) {
    object = new_object(points_to, OBJECT_STATIC, symbol->name, symbol->shape);
    object->symbol = symbol;
    if (symbol->size == UNKNOWN_SIZE && !symbol->is_constant)
      object->kind = OBJECT_UNLISTED;
    object->is_shared = object->is_kept = object->is_rewired =
        object->kind == OBJECT_STATIC && is_shared_static(points_to->program, symbol);
    map_put(&points_to->objects_by_source, symbol, object);
    add_target(points_to, set_of(points_to, symbol->address), (Target){.object = object});
  }
  return object;
}

Object *object_made_by(const PointsTo *points_to, const Instr *instr)
{
  return map_get(&points_to->objects_by_source, instr);
}

Target made_target(PointsTo *points_to, const Instr *instr, ObjectKind kind)
{
  Object *object = object_made_by(points_to, instr);
  if (!object) {
    const char *name = instr->op == OP_SLOT ? instr->text : instr->results.count ? result_of(instr)->name : NULL;
    object = new_object(points_to, kind, name, instr->shape);
    object->made_by = instr;
    map_put(&points_to->objects_by_source, instr, object);
  }
  return (Target){.object = object};
}

PointerCell *pointer_cell(PointsTo *points_to, Object *object, Place place)
{
  for_each (cell, object->pointers)
    if (same_place(cell->place, place))
      return cell;
  PointerCell *cell = arena_new(points_to->program->arena, PointerCell);
  cell->place = place;
  list_push(points_to->program->arena, object->pointers, cell);
  return cell;
}

static bool may_hold_pointer_at(const Object *object, Place place)
{
  return !object->shape || (object->shape->holds_pointer && (contents_at(object->shape, place).types & 1U << TY_PTR));
}

/* Whether an integer load gets only what was stored as an integer, though pointers share its pool. */
static bool is_declared_number(const Instr *load)
{
  Type type = access_type(load);
  if (!is_integer(type) || load->access.is_bytes || load->is_phantom)
    return false;
  unsigned types = type_size(type) == 4 ? 1U << type : contents_by_pointer(operand_of(load, 0), type_size(type)).types;
  return types && !(types & 1U << TY_PTR);
}

static void visit_load(PointsTo *points_to, const Instr *load)
{
  Type type = access_type(load);
  bool is_number = is_declared_number(load);
  TargetList sources = targets_of(points_to, operand_of(load, 0));
  for_each (source, sources) {
    Object *object = source.object;
    object->accessed_types |= 1U << type;
    if (is_float(type) || (type != TY_PTR && (load->access.is_exact || (!object->pointers.count && !object->shape))))
      continue;
    Place place = place_of_access(source.place, load, type_size(type));
    TargetList *list = set_of(points_to, result_of(load));
    if (type == TY_PTR || (load->access.is_bytes && object->shape && may_hold_pointer_at(object, place)))
      add_entry_value(points_to, list, object, place, load);
    if (type == TY_PTR && (object->is_writable || object->has_foreign_pointers))
      add_target(points_to, list, (Target){.object = points_to->unknown});
    const Instr *blind = has_lost_shadow(source)                       ? source.blind
                         : !can_hold_shadows(object) || type != TY_PTR ? load
                                                                       : NULL;
    for_each (cell, object->pointers)
      if (places_overlap(cell->place, place) && (!is_number || cell->is_integer))
        add_targets(points_to, list, cell->targets, blind);
    if (type == TY_PTR && !list->count && points_to->has_settled && object->may_be_set_up && !object->is_rewired)
      points_to->changed = object->is_rewired = true;
  }
}

bool is_overlaid(const Instr *store)
{
  const Instr *twin = access_type(store) == TY_PTR ? store->next : store->previous;
  return store->is_phantom && twin && twin->op == OP_STORE && twin->is_phantom &&
         operand_of(twin, 0) == operand_of(store, 0) && (access_type(twin) == TY_PTR) != (access_type(store) == TY_PTR);
}

/* Whether a pointer is always the same one, and nothing else of the caller's is declared like what it points to. */
static bool is_only_name(const PointsTo *points_to, const Value *base)
{
  const Block *body = primal_of(points_to->program)->body;
  if (base->parameter_of != body || !base->pointee)
    return base->symbol != NULL;
  for_each (parameter, body->parameters)
    if (parameter != base && parameter->pointee == base->pointee)
      return false;
  return base->pointee->kind == SHAPE_RECORD;
}

static void add_definer(PointsTo *points_to, PointerCell *cell, const Instr *store)
{
  for_each (known, cell->definers)
    if (known == store)
      return;
  list_push(points_to->program->arena, cell->definers, (Instr *)store);
}

static bool is_plain_overlay(const Instr *store)
{
  const Shape *pointee = store->op == OP_STORE && is_overlaid(store) ? operand_of(store, 1)->pointee : NULL;
  return pointee && !pointee->may_reach_float;
}

void store_targets(PointsTo *points_to, const Instr *store, const Value *address, Type type, TargetList stored)
{
  TargetList destinations = targets_of(points_to, address);
  for_each (destination, destinations) {
    destination.object->accessed_types |= 1U << type;
    if (type != TY_PTR && !stored.count)
      continue;
    PointerCell *cell =
        pointer_cell(points_to, destination.object, place_of_access(destination.place, store, type_size(type)));
    cell->is_stored |= type == TY_PTR && !store->access.is_exact;
    points_to->changed |= type != TY_PTR && !cell->is_integer;
    cell->is_integer |= type != TY_PTR;
    add_targets(points_to, &cell->targets, stored,
                has_lost_shadow(destination)                ? destination.blind
                : type != TY_PTR || is_plain_overlay(store) ? store
                                                            : NULL);
    if (is_only_name(points_to, split_address((Value *)address).base) &&
        (store->op != OP_STORE || const_equals(*guard_of(store), 1)))
      add_definer(points_to, cell, store);
  }
}

static bool starts_at_block(const PointsTo *points_to, const Instr *copy)
{
  TargetList sources = targets_of(points_to, operand_of(copy, 1));
  for_each (source, sources)
    if (!source.place.run.stride && !source.place.run.offset)
      return true;
  return false;
}

/* Phantom accesses carry the pointers of a copy whose layout has them. One that a pointer to floats has described
   moves none, though the block may also have a table of its rows. */
static void visit_copy(PointsTo *points_to, const Instr *copy)
{
  if (copy->is_spelled_out &&
      (copy->shape->holds_pointer || (copy->shape->kind == SHAPE_SCALAR && !starts_at_block(points_to, copy))))
    return;
  int64_t size = access_size(copy);
  TargetList sources = targets_of(points_to, operand_of(copy, 1));
  TargetList *moved = map_entry(&points_to->targets, copy, sizeof *moved);
  for_each (source, sources) {
    Place place = place_of_size(source.place, size);
    if (!copy->is_spelled_out && may_hold_pointer_at(source.object, place))
      add_entry_value(points_to, moved, source.object, place, copy);
    if (!copy->is_spelled_out && source.object->is_writable)
      add_target(points_to, moved, (Target){.object = points_to->unknown});
    for_each (cell, source.object->pointers)
      if (places_overlap(cell->place, place))
        add_targets(points_to, moved, cell->targets, copy);
  }
  TargetList destinations = moved->count ? targets_of(points_to, operand_of(copy, 0)) : (TargetList){0};
  for_each (destination, destinations) {
    PointerCell *cell = pointer_cell(points_to, destination.object, place_of_size(destination.place, size));
    cell->is_integer = true;
    add_targets(points_to, &cell->targets, *moved, copy);
  }
}

/* Whether only the program can write the variable. */
static bool is_closed(const Program *program, const Symbol *symbol)
{
  for_each (user, symbol->users)
    if (!map_get(program->reached, user))
      return false;
  return symbol->is_defined && !symbol->is_public && !symbol->is_in_initializer;
}

/* A union may hold a parameter that points to floats in the same bytes as a function. A copy that is not yet spelled
   out mixes its fields, so pointers then seem to be read from those floats too. */
static bool is_data_parameter(Target target)
{
  const Object *object = target.object;
  bool is_mixed = target.blind && target.blind->op == OP_COPY;
  while (is_mixed && object->parent)
    object = object->parent;
  return !object->parent && !object->made_by && !object->symbol && object->shape && object->shape->holds_float &&
         !(object->shape->holds_pointer && (is_mixed || object->is_linked));
}

/* What a closed variable holds on entry is its initial value or one that the program stored, and both are targets. */
bool has_known_callees(const PointsTo *points_to, const Instr *call)
{
  TargetList targets = targets_of(points_to, operand_of(call, 0));
  for_each (target, targets) {
    const Object *holder = target.object->parent;
    if (!target.object->symbol && !is_ours(target.object) && !is_data_parameter(target) &&
        !(holder && holder->symbol && is_closed(points_to->program, holder->symbol)))
      return false;
  }
  return true;
}

static void visit_call(PointsTo *points_to, const Instr *call)
{
  if (points_to->trusts_callees && call->op == OP_CALL && !direct_callee(call) && has_known_callees(points_to, call))
    return;
  const Procedure *callee = called_procedure(points_to->program, call);
  if (!callee) {
    (rules_of(call) ? visit_ruled : visit_foreign)(points_to, call);
    return;
  }
  const Block *body = callee->copy->body;
  for_each (parameter, body->parameters)
    flow(points_to, parameter, operand_of(call, 1 + parameter_at));
  if (body->last->op == OP_RETURN)
    for_each (result, call->results)
      flow(points_to, result, operand_of(body->last, result_at));
}

/* The array that ends a struct has no `member`, since a heap block may extend it. Its start still bounds it. */
static const Shape *struct_ended_by(Value *pointer)
{
  Address address = split_address(pointer);
  const Shape *record = address.base->symbol ? address.base->symbol->shape : address.base->pointee;
  if (!pointer->pointee || pointer->pointee->kind != SHAPE_ARRAY || !record || record->kind != SHAPE_RECORD ||
      record->is_union || !record->fields.count)
    return NULL;
  Field last = list_last(record->fields);
  return last.shape == pointer->pointee && last.offset == address.offset ? record : NULL;
}

/* The size of the array field that the instruction's result addresses; zero if it is not known to be one. */
static int64_t window_size(const Instr *instr, int64_t stride)
{
  if (instr->op == OP_MEMBER)
    return instr->size;
  const Shape *record = struct_ended_by(result_of(instr)), *array = result_of(instr)->pointee;
  if (!record || !stride)
    return record ? ENDLESS : 0;
  return array->size > array->element->size && record->size > 0 && stride % record->size == 0 ? array->size : 0;
}

/* A pointer may hold any of several functions and closures, of which only one gives a call its static chain. */
static bool narrow_to_frame(Target *target, int64_t size)
{
  const Object *object = target->object;
  if (!object->shape || !object->shape->is_frame)
    return !(object->symbol && object->symbol->function);
  target->place = (Place){0};
  return object->shape->size == size;
}

static void visit_address_arithmetic(PointsTo *points_to, const Instr *instr)
{
  TargetList bases = targets_of(points_to, operand_of(instr, 0));
  for_each (target, bases) {
    if (instr->op == OP_MEMBER && instr->is_exact && !narrow_to_frame(&target, instr->size))
      continue;
    if (instr->op == OP_OFFSET)
      target.place = place_after_offset(target.place, operand_of(instr, 1));
    Run run = target.place.run;
    int64_t size = window_size(instr, run.stride);
    if (size && (run.stride == 0 || run.stride > size))
      target.place.window = (Run){run.offset, run.stride, size};
    add_target(points_to, set_of(points_to, result_of(instr)), target);
  }
}

/* An integer keeps the objects of the pointers that it is made from, unless it is their difference. */
static void visit_integer_arithmetic(PointsTo *points_to, const Instr *instr)
{
  const Value *result = result_of(instr);
  if (is_float(result->type) || result->type == TY_BOOL ||
      (instr->op == OP_SUB && targets_of(points_to, operand_of(instr, 1)).count))
    return;
  for_each (operand, instr->operands) {
    TargetList sources = targets_of(points_to, operand);
    for_each (source, sources)
      add_target(points_to, set_of(points_to, result), (Target){source.object, anywhere, instr});
  }
  if (result->type == TY_PTR && !targets_of(points_to, result).count)
    add_target(points_to, set_of(points_to, result), (Target){.object = points_to->unknown});
}

static void visit_yield(PointsTo *points_to, const Instr *yield)
{
  const Instr *owner = yield->parent->owner;
  for_each (result, owner->results) {
    flow(points_to, result, operand_of(yield, result_at + (owner->op == OP_LOOP)));
    if (is_loop(owner))
      flow(points_to, carried_value(owner, result_at).current, result);
  }
}

static void visit(PointsTo *points_to, const Instr *instr)
{
  for_each (operand, instr->operands)
    if (operand->symbol && (instr->op != OP_CALL || operand_at)) {
      static_object(points_to, operand->symbol);
      points_to->has_callbacks |= operand->symbol->function != NULL;
    }
  if (has_property(instr, IS_ACCESS) && instr->op != OP_LOAD)
    mark_written(points_to, operand_of(instr, 0));
  switch (instr->op) {
  case OP_SLOT:
  case OP_ALLOCA:
    add_target(points_to, set_of(points_to, result_of(instr)), made_target(points_to, instr, OBJECT_STACK));
    break;
  case OP_OFFSET:
  case OP_MEMBER:
    visit_address_arithmetic(points_to, instr);
    break;
  case OP_SELECT:
    flow(points_to, result_of(instr), operand_of(instr, 1));
    flow(points_to, result_of(instr), operand_of(instr, 2));
    break;
  case OP_LOAD:
    visit_load(points_to, instr);
    break;
  case OP_STORE:
    store_targets(points_to, instr, operand_of(instr, 0), access_type(instr),
                  targets_of(points_to, operand_of(instr, 1)));
    break;
  case OP_COPY:
    visit_copy(points_to, instr);
    break;
  case OP_CALL:
  case OP_OPAQUE:
    visit_call(points_to, instr);
    break;
  case OP_LOOP:
  case OP_FOR:
    for_each (result, instr->results) {
      flow(points_to, result, *carried_value(instr, result_at).first);
      flow(points_to, carried_value(instr, result_at).current, result);
    }
    break;
  case OP_YIELD:
    visit_yield(points_to, instr);
    break;
  default:
    if (has_property(instr, IS_PURE))
      visit_integer_arithmetic(points_to, instr);
  }
}

static PointsTo *solve(Program *program, bool trusts_callees)
{
  PointsTo *points_to = arena_new(program->arena, PointsTo);
  *points_to = (PointsTo){program, .targets.arena = program->arena, .objects_by_source.arena = program->arena};
  points_to->trusts_callees = trusts_callees;
  points_to->unknown = new_object(points_to, OBJECT_UNKNOWN, NULL, NULL);
  expose(points_to, points_to->unknown, true);
  points_to->has_open_switch = has_open_switch(program);
  const Block *body = primal_of(program)->body;
  for_each (value, body->parameters)
    if (value->type == TY_PTR) {
      Parameter parameter = program->parameters[value_at];
      Object *object =
          new_object(points_to, parameter.is_listed ? OBJECT_LISTED : OBJECT_UNLISTED, value->name, value->pointee);
      object->is_private = parameter.is_private;
      add_target(points_to, set_of(points_to, value), (Target){.object = object});
    }
  for (bool may_set_up = false; points_to->changed || (may_set_up && !points_to->has_settled);) {
    points_to->has_settled |= !points_to->changed;
    points_to->changed = false;
    for_each (procedure, program->procedures)
      for_each_nested (instr, procedure->copy->body)
        visit(points_to, instr);
    for_each (object, points_to->objects) {
      spread_marks(points_to, object);
      spread_loans(points_to, object);
      may_set_up |= object->may_be_set_up;
    }
    TargetList returned = program->has_listed_result && body->last->operands.count
                              ? targets_of(points_to, operand_of(body->last, 0))
                              : (TargetList){0};
    for_each (target, returned)
      mark_output(points_to, target.object);
  }
  return points_to;
}

PointsTo *find_points_to(Program *program)
{
  return solve(program, false);
}

PointsTo *find_callees(Program *program)
{
  return solve(program, true);
}
