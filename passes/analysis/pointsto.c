/* Every instruction is visited in order until nothing grows.

   The caller's memory is made up as it is explored: the first load from a pointer cell gives it a child. Objects of
   the caller's may really overlap, which activity need not know, since all listed memory is active anyway. */
#include "analysis/pointsto.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "ir/const.h"

enum { DEEPEST_CHILD = 6, MOST_OBJECTS = 4000 };

static const Place anywhere = {.run = {0, 1, 0}};

static Object *new_object(PointsTo *points_to, ObjectKind kind, const char *name, const Shape *shape)
{
  Object *object = arena_new(points_to->program->arena, Object);
  *object = (Object){.kind = kind, .id = points_to->objects.count, .name = name, .shape = shape};
  list_push(points_to->program->arena, points_to->objects, object);
  return object;
}

static void add_target(PointsTo *points_to, TargetList *list, Target target)
{
  for (Target *old = list->items; old != list->items + list->count; old++)
    if (old->object == target.object) {
      points_to->changed |= join_places(&old->place, target.place) || (target.blind && !old->blind);
      old->blind = old->blind ? old->blind : target.blind;
      return;
    }
  list_push(points_to->program->arena, *list, target);
  points_to->changed = true;
}

static TargetList *set_of(PointsTo *points_to, const Value *value)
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

static void flow(PointsTo *points_to, const Value *to, const Value *from)
{
  TargetList more = targets_of(points_to, from);
  if (more.count)
    add_targets(points_to, set_of(points_to, to), more, NULL);
}

static Object *static_object(PointsTo *points_to, Symbol *symbol)
{
  Object *object = map_get(&points_to->objects_by_source, symbol);
  if (!object) {
    object = new_object(points_to, OBJECT_STATIC, symbol->name, symbol->shape);
    object->symbol = symbol;
    if (symbol->size == UNKNOWN_SIZE && !symbol->is_constant)
      object->kind = OBJECT_UNLISTED;
    map_put(&points_to->objects_by_source, symbol, object);
    add_target(points_to, set_of(points_to, symbol->address), (Target){.object = object});
  }
  return object;
}

Object *object_made_by(const PointsTo *points_to, const Instr *instr)
{
  return map_get(&points_to->objects_by_source, instr);
}

static Target made_target(PointsTo *points_to, const Instr *instr, ObjectKind kind)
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

static PointerCell *pointer_cell(PointsTo *points_to, Object *object, Place place)
{
  for_each (cell, object->pointers)
    if (same_place(cell->place, place))
      return cell;
  PointerCell *cell = arena_new(points_to->program->arena, PointerCell);
  cell->place = place;
  list_push(points_to->program->arena, object->pointers, cell);
  return cell;
}

static bool has_member(FunctionList list, const Function *function)
{
  for_each (member, list)
    if (member == function)
      return true;
  return false;
}

bool is_address_taken_elsewhere(const Program *program, const Symbol *symbol)
{
  for_each (taker, symbol->address_takers)
    if (!map_get(program->reached, taker))
      return true;
  return symbol->is_in_initializer;
}

/* A linked structure folds onto the ancestor of its own shape. */
static Object *child_of(PointsTo *points_to, Object *parent, const Shape *shape)
{
  ObjectKind kind = parent->kind == OBJECT_LISTED ? OBJECT_LISTED : OBJECT_UNLISTED;
  unsigned depth = 0;
  for (Object *ancestor = parent; ancestor && ancestor->kind == kind; ancestor = ancestor->parent, depth++)
    if (shape && ancestor->shape == shape && !ancestor->is_private)
      return ancestor;
  if (depth >= DEEPEST_CHILD || (depth > 1 && points_to->objects.count > MOST_OBJECTS)) {
    parent->shape = NULL;
    return parent;
  }
  Object *child = new_object(points_to, kind, parent->name, shape);
  child->parent = parent;
  return child;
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
  for_each (user, symbol->users)
    if (!map_get(points_to->program->reached, user))
      for_each (other, points_to->objects)
        if (other->symbol && other != object && has_member(other->symbol->address_takers, user))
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

static void add_entry_value(PointsTo *points_to, TargetList *list, Object *object, Place place, const Instr *reader)
{
  if (object->kind == OBJECT_STACK || object->kind == OBJECT_HEAP || object->kind == OBJECT_UNKNOWN)
    return;
  const PointerCell *exact = pointer_cell(points_to, object, place);
  for_each (store, exact->definers)
    if (dominates(points_to->program, store, reader))
      return;
  if (object->symbol) {
    add_initial_pointers(points_to, list, object, place, reader);
    add_earlier_pointers(points_to, list, object, place, reader);
  }
  if (object->symbol && object->symbol->is_constant && object->symbol->is_defined)
    return;
  bool is_improbable = object->is_improbable || (object->symbol && leads_to_variables(object, place));
  for_each (cell, object->pointers)
    if (cell->has_entry_value && places_overlap(cell->place, place)) {
      for_each (target, cell->targets)
        target.object->is_improbable |= is_improbable && target.object->parent == object;
      return;
    }
  Object *child = child_of(points_to, object, reader->op == OP_LOAD ? result_of(reader)->pointee : NULL);
  child->is_improbable |= is_improbable;
  /* The caller need not fill in a shadow pointer that is declared to reach no floats. */
  Contents declared =
      object->kind == OBJECT_LISTED && object->shape ? contents_at(object->shape, place) : (Contents){0};
  bool is_blind = (declared.types & 1U << TY_PTR) && !declared.has_pointer_to_float;
  PointerCell *cell = pointer_cell(points_to, object, place);
  cell->has_entry_value = true;
  add_target(points_to, &cell->targets, (Target){.object = child, .blind = is_blind ? reader : NULL});
}

static bool may_hold_pointer_at(const Object *object, Place place)
{
  return !object->shape || (object->shape->holds_pointer && (contents_at(object->shape, place).types & 1U << TY_PTR));
}

static bool has_no_shadow(const Object *object)
{
  return object->kind == OBJECT_UNLISTED || object->kind == OBJECT_UNKNOWN;
}

static void visit_load(PointsTo *points_to, const Instr *load)
{
  Type type = access_type(load);
  TargetList sources = targets_of(points_to, operand_of(load, 0));
  for_each (source, sources) {
    Object *object = source.object;
    object->accessed_types |= 1U << type;
    if (is_float(type) || (type != TY_PTR && (load->access.is_exact || (!object->pointers.count && !object->shape))))
      continue;
    Place place = place_of_size(source.place, type_size(type));
    TargetList *list = set_of(points_to, result_of(load));
    if (type == TY_PTR || (load->access.is_bytes && object->shape && may_hold_pointer_at(object, place)))
      add_entry_value(points_to, list, object, place, load);
    if (type == TY_PTR && object->is_writable)
      add_target(points_to, list, (Target){.object = points_to->unknown});
    const Instr *blind = has_lost_shadow(source) ? source.blind : has_no_shadow(object) || type != TY_PTR ? load : NULL;
    for_each (cell, object->pointers)
      if (places_overlap(cell->place, place))
        add_targets(points_to, list, cell->targets, blind);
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

static void store_targets(PointsTo *points_to, const Instr *store, const Value *address, Type type, TargetList stored)
{
  TargetList destinations = targets_of(points_to, address);
  for_each (destination, destinations) {
    destination.object->accessed_types |= 1U << type;
    if (type != TY_PTR && !stored.count)
      continue;
    PointerCell *cell = pointer_cell(points_to, destination.object, place_of_size(destination.place, type_size(type)));
    cell->is_stored |= type == TY_PTR && !store->access.is_exact;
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
  for_each (destination, destinations)
    add_targets(points_to,
                &pointer_cell(points_to, destination.object, place_of_size(destination.place, size))->targets, *moved,
                copy);
}

static void expose(PointsTo *points_to, Object *object, bool is_writable)
{
  is_writable = is_writable && !(object->symbol && object->symbol->is_constant);
  points_to->changed |= !object->is_readable || (is_writable && !object->is_writable);
  object->is_readable = true;
  object->is_writable |= is_writable;
}

bool is_unknown_code(const Program *program, const Instr *instr)
{
  if (instr->op != OP_CALL)
    return instr->op == OP_OPAQUE && !instr->is_contained;
  const Function *callee = direct_callee(instr);
  const KnownFunction *known = known_callee(instr);
  if (known)
    return (known->flags & SWITCHES_CONTEXT) != 0;
  return !called_procedure(program, instr) && !(callee && (callee->is_const || callee->never_returns));
}

char operand_use(const Instr *instr, unsigned operand)
{
  const KnownFunction *known = known_callee(instr);
  const Function *callee = instr->op == OP_CALL ? direct_callee(instr) : NULL;
  PassingKind passing = instr->passing ? instr->passing[operand].kind : PASS_VALUE;
  if (known)
    return argument_use(known, operand);
  if (passing == PASS_AGGREGATE || passing == PASS_RESULT)
    return passing == PASS_RESULT ? 'w' : 'r';
  if ((instr->op == OP_CALL && !operand) || (callee && (callee->is_const || callee->never_returns)))
    return '-';
  return passing == PASS_CONST_POINTER || (callee && callee->is_pure) ? 'r' : 'w';
}

static void visit_allocation(PointsTo *points_to, const Instr *call, const KnownFunction *known)
{
  Target block = made_target(points_to, call, OBJECT_HEAP);
  Value *out = argument_used_as(known, call, 'o'), *old = argument_used_as(known, call, 'f');
  if (out) {
    store_targets(points_to, call, out, TY_PTR, (TargetList){&block, 1, 1});
    return;
  }
  add_target(points_to, set_of(points_to, result_of(call)), block);
  if (old)
    flow(points_to, result_of(call), old);
}

/* A struct that is passed or returned by value is not itself exposed, but what it points to is. */
static void give_to_unknown_code(PointsTo *points_to, const Instr *instr, unsigned operand)
{
  PassingKind passing = instr->passing ? instr->passing[operand].kind : PASS_VALUE;
  TargetList given = targets_of(points_to, operand_of(instr, operand));
  Target unknown = {.object = points_to->unknown};
  for_each (target, given) {
    if (passing == PASS_AGGREGATE) {
      for_each (cell, target.object->pointers)
        if (instr->passing[operand].shape->holds_pointer)
          for_each (inner, cell->targets)
            expose(points_to, inner.object, true);
      if (instr->passing[operand].shape->holds_pointer && !is_ours(target.object))
        expose(points_to, target.object, false);
    } else if (passing == PASS_RESULT) {
      if (instr->passing[operand].shape->holds_pointer)
        add_target(points_to,
                   &pointer_cell(points_to, target.object, place_of_size(target.place, UNKNOWN_SIZE))->targets,
                   unknown);
    } else if (operand || instr->op != OP_CALL) {
      expose(points_to, target.object, operand_use(instr, operand) == 'w');
    }
  }
}

static void visit_foreign(PointsTo *points_to, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  if (known && (known->flags & ALLOCATES)) {
    visit_allocation(points_to, instr, known);
    return;
  }
  if (known && (known->flags & STORES_END) && instr->operands.count > 2) {
    TargetList texts = targets_of(points_to, operand_of(instr, 1));
    for_each (text, texts)
      store_targets(points_to, instr, operand_of(instr, 2), TY_PTR,
                    (TargetList){&(Target){text.object, anywhere, instr}, 1, 1});
  }
  bool is_unknown = is_unknown_code(points_to->program, instr);
  points_to->has_unknown_calls |= is_unknown;
  points_to->has_callbacks |= instr->op == OP_CALL && !direct_callee(instr);
  for (unsigned i = 0; i < instr->operands.count && is_unknown; i++)
    give_to_unknown_code(points_to, instr, i);
  for_each (result, instr->results) {
    if (result->type == TY_PTR)
      add_target(points_to, set_of(points_to, result), (Target){.object = points_to->unknown});
    for (unsigned i = instr->op == OP_CALL; i < instr->operands.count && !is_unknown; i++) {
      if (known && (i > 1 || result->type != TY_PTR || operand_use(instr, i) == '-'))
        continue;
      TargetList given = is_float(result->type) ? (TargetList){0} : targets_of(points_to, operand_of(instr, i));
      for_each (target, given)
        add_target(points_to, set_of(points_to, result), (Target){target.object, anywhere, instr});
    }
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

/* What a closed variable holds on entry is its initial value or one that the program stored, and both are targets. */
bool has_known_callees(const PointsTo *points_to, const Instr *call)
{
  TargetList targets = targets_of(points_to, operand_of(call, 0));
  for_each (target, targets) {
    const Object *holder = target.object->parent;
    if (!target.object->symbol && !is_ours(target.object) &&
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
    visit_foreign(points_to, call);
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

static void visit_address_arithmetic(PointsTo *points_to, const Instr *instr)
{
  TargetList bases = targets_of(points_to, operand_of(instr, 0));
  for_each (target, bases) {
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

/* Unknown code can name a public variable, and can reach a static one through the unit's other functions. */
static void expose_static(PointsTo *points_to, Object *object)
{
  if (object->symbol->is_public && !object->symbol->function)
    expose(points_to, object, true);
  for_each (user, object->symbol->users) {
    bool is_elsewhere = !map_get(points_to->program->reached, user);
    if (user->is_callback && (is_elsewhere || points_to->has_callbacks))
      expose(points_to, object, true);
    else if (is_elsewhere && user->symbol->is_public)
      expose(points_to, object, false);
  }
}

static void mark_output(PointsTo *points_to, Object *object)
{
  points_to->changed |= is_ours(object) && !object->is_output;
  object->is_output = is_ours(object);
}

/* What an object points to shares its fate. */
static void spread_marks(PointsTo *points_to, Object *object)
{
  if (object->symbol && points_to->has_unknown_calls)
    expose_static(points_to, object);
  if (object->parent && object->kind == OBJECT_LISTED && object->parent->is_readable)
    expose(points_to, object, object->parent->is_writable);
  for_each (cell, object->pointers)
    for_each (target, cell->targets) {
      bool is_entry_value = target.object->parent == object;
      if (object->is_readable && !(is_entry_value && object->symbol))
        expose(points_to, target.object, object->is_writable);
      if (object->kind == OBJECT_LISTED || (object->is_output && !object->symbol))
        mark_output(points_to, target.object);
      if ((!is_ours(object) || object->is_published || object->symbol) && !target.object->is_published)
        points_to->changed = target.object->is_published = true;
    }
}

static PointsTo *solve(Program *program, bool trusts_callees)
{
  PointsTo *points_to = arena_new(program->arena, PointsTo);
  *points_to = (PointsTo){program, .targets.arena = program->arena, .objects_by_source.arena = program->arena};
  points_to->trusts_callees = trusts_callees;
  points_to->unknown = new_object(points_to, OBJECT_UNKNOWN, NULL, NULL);
  expose(points_to, points_to->unknown, true);
  const Block *body = primal_of(program)->body;
  for_each (value, body->parameters)
    if (value->type == TY_PTR) {
      Parameter parameter = program->parameters[value_at];
      Object *object =
          new_object(points_to, parameter.is_listed ? OBJECT_LISTED : OBJECT_UNLISTED, value->name, value->pointee);
      object->is_private = parameter.is_private;
      add_target(points_to, set_of(points_to, value), (Target){.object = object});
    }
  while (points_to->changed) {
    points_to->changed = false;
    for_each (procedure, program->procedures)
      for_each_nested (instr, procedure->copy->body)
        visit(points_to, instr);
    for_each (object, points_to->objects)
      spread_marks(points_to, object);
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
