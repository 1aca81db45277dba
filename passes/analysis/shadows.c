#include "analysis/shadows.h"

#include "analysis/address.h"
#include "analysis/library.h"
#include "analysis/loans.h"
#include "analysis/untyped.h"
#include "analysis/exchanges.h"

static TargetList targets_in(const Shadows *shadows, const Value *pointer)
{
  return pointer->type == TY_PTR ? targets_of(shadows->activity->points_to, pointer) : (TargetList){0};
}

static bool comes_with_shadow(const Shadows *shadows, Target target)
{
  return shadows->is_shadowed[target.object->id] && (!target.blind || is_behind_byte_pointer(target));
}

bool has_shadow(const Shadows *shadows, const Value *pointer)
{
  TargetList targets = targets_in(shadows, pointer);
  for_each (target, targets)
    if (comes_with_shadow(shadows, target))
      return true;
  return false;
}

bool always_has_shadow(const Shadows *shadows, const Value *pointer)
{
  TargetList targets = targets_in(shadows, pointer);
  for_each (target, targets)
    if (!shadows->is_shadowed[target.object->id] || target.blind || !is_ours(target.object))
      return false;
  return targets.count > 0;
}

bool is_located(const Shadows *shadows, Target target)
{
  return target.blind && target.object->symbol && shadows->is_shadowed[target.object->id];
}

bool reaches_shadow(const Shadows *shadows, const Value *pointer)
{
  TargetList targets = targets_in(shadows, pointer);
  for_each (target, targets)
    if (is_located(shadows, target))
      return true;
  return has_shadow(shadows, pointer);
}

bool is_known_to_caller(const Program *program, const Object *object)
{
  const Symbol *symbol = object->symbol;
  return symbol && object->kind == OBJECT_STATIC && !symbol->is_constant && !symbol->function &&
         (symbol->is_public || object->is_output || is_address_taken_elsewhere(program, symbol));
}

static bool is_ever_varied(const Activity *activity, const Object *object)
{
  for_each (cell, activity->cells->by_object[object->id])
    if (cell->varied_from != NEVER && cell->is_written)
      return true;
  return false;
}

/* What is stored and read back within one object is refused, unless the object is improbable. */
static bool may_meet_in_unlisted(const Activity *activity, const Instr *access)
{
  if (access->op != OP_LOAD && access->op != OP_STORE)
    return false;
  const Value *moved = access->op == OP_LOAD ? result_of(access) : operand_of(access, 1);
  if (!is_float(moved->type) || !(access->op == OP_LOAD ? is_useful(activity, moved) : variation_of(activity, moved)))
    return false;
  TargetList targets = targets_of(activity->points_to, operand_of(access, 0));
  for_each (target, targets) {
    const Object *object = target.object;
    bool is_shared = object->kind == OBJECT_UNLISTED && !object->is_private && !object->is_detached;
    if (is_modular(activity->program) && !can_hold_shadows(object) && !object->is_detached)
      return true;
    if (access->op == OP_STORE
            ? is_shared
            : object->is_improbable || object->is_watched ||
                  ((is_shared || is_known_to_caller(activity->program, object)) && !is_ever_varied(activity, object)))
      return true;
  }
  return false;
}

bool is_watched(const Shadows *shadows, const Instr *access)
{
  Span span = span_of(shadows->activity->program, access);
  return (access->op == OP_LOAD ? shadows->unlisted.earliest < span.latest
                                : span.earliest < shadows->unlisted.latest) &&
         may_meet_in_unlisted(shadows->activity, access);
}

bool may_point_to(const PointsTo *points_to, const Value *pointer, ObjectKind kind)
{
  TargetList targets = targets_of(points_to, pointer);
  for_each (target, targets)
    if (target.object->kind == kind)
      return true;
  return false;
}

bool may_fill_pointers(const PointsTo *points_to, const Instr *fill)
{
  TargetList targets = targets_of(points_to, operand_of(fill, 0));
  for_each (target, targets)
    if (target.object->pointers.count || target.object->is_rewired)
      return true;
  return false;
}

bool needs_derivative(const Shadows *shadows, const Procedure *procedure)
{
  return map_get(&shadows->differentiated, procedure) != NULL;
}

static bool accesses_derivative(const Activity *activity, const Instr *instr)
{
  if (!has_property(instr, IS_ACCESS))
    return false;
  return instr->op == OP_LOAD ? is_active(activity, result_of(instr)) : writes_derivative(activity, instr);
}

bool lends_listed_memory(const Activity *activity, const Instr *call)
{
  for (unsigned i = 1; i < call->operands.count; i++) {
    CellList cells = is_listed_operand(call, i) ? cells_at(activity->cells, call, i) : (CellList){0};
    for_each (cell, cells)
      if (can_hold_shadows(cell->object) && !(cell->object->symbol && cell->object->symbol->is_constant))
        return true;
  }
  return false;
}

/* Even a call that is given nothing varied may make or keep memory that needs a shadow later. */
static bool needs_rules(const Activity *activity, const Instr *call)
{
  const Rules *rules = rules_of(call);
  if ((feeding_of(activity, call) && has_useful_output(activity, call)) || rules->result == RESULT_POINTS_TO_FLOAT)
    return true;
  if (rules->is_imported)
    return !procedure_of(activity->program, call)->original->obstacle || lends_listed_memory(activity, call);
  for (unsigned i = 1; i < call->operands.count; i++) {
    CellList written = cells_written_at(activity->cells, call, i);
    for_each (cell, written)
      if (cell->object->is_rewired && cell->object->may_be_set_up && is_ours(cell->object))
        return true;
  }
  return false;
}

bool is_differentiated(const Shadows *shadows, const Instr *instr)
{
  const Activity *activity = shadows->activity;
  const Procedure *callee = called_procedure(activity->program, instr);
  const KnownFunction *known = known_callee(instr);
  const Object *made = object_made_by(activity->points_to, instr);
  if (callee)
    return needs_derivative(shadows, callee);
  if (exchange_of(instr))
    return shadows->has_messenger &&
           (has_real_buffer(instr) || !procedure_of(activity->program, instr)->original->obstacle);
  if (rules_of(instr))
    return needs_rules(activity, instr);
  if ((made && shadows->is_shadowed[made->id]) || fills_shared_bytes(activity->points_to, instr) ||
      copies_shared_bytes(activity->points_to, instr))
    return true;
  if (instr->op == OP_STORE && accesses_shared_byte(activity->points_to, instr))
    return true;
  if (known) {
    const Value *freed = argument_used_as(known, instr, 'f');
    return freed && (has_shadow(shadows, freed) || may_free_shared_block(activity->points_to, instr));
  }
  if (instr->op == OP_RETURN)
    for_each (operand, instr->operands)
      if (is_active(activity, operand) || has_shadow(shadows, operand))
        return true;
  for_each (result, instr->results)
    if (is_active(activity, result))
      return true;
  if (instr->op == OP_STORE && access_type(instr) == TY_PTR)
    return reaches_shadow(shadows, operand_of(instr, 0));
  if (instr->op == OP_FILL && !instr->is_spelled_out && reaches_shadow(shadows, operand_of(instr, 0)))
    return true;
  return accesses_derivative(activity, instr) || is_watched(shadows, instr);
}

/* A rule is lent a whole object, but writes floats only where the type has them. */
static bool may_hold_varied(const Cell *other, Place place)
{
  const Shape *shape = other->object->shape;
  if (other->varied_from == NEVER || other->type != TY_COUNT || !other->first_store || !rules_of(other->first_store) ||
      is_imported_call(other->first_store))
    return other->varied_from != NEVER;
  return shape && shape->kind != SHAPE_OPAQUE && (contents_at(shape, place).types & FLOAT_TYPES);
}

bool stores_to_mixed_cell(const Shadows *shadows, const Instr *store)
{
  CellList cells = cells_at(shadows->activity->cells, store, 0);
  bool stores_pointer = access_type(store) == TY_PTR;
  for_each (cell, cells)
    for (unsigned i = 0; i < cell->neighbours.count && is_ours(cell->object); i++) {
      const Cell *other = cell->neighbours.items[i];
      if (stores_pointer ? other->type != TY_PTR && may_hold_varied(other, cell->place) : other->type == TY_PTR)
        return true;
    }
  return false;
}

static bool can_have_shadow(const Object *object)
{
  return is_ours(object) && !(object->symbol && object->symbol->is_constant);
}

static bool mark_shadowed(Shadows *shadows, const Object *object)
{
  if (shadows->is_shadowed[object->id] || !can_have_shadow(object))
    return false;
  return shadows->is_shadowed[object->id] = true;
}

static bool mark_targets(Shadows *shadows, const Value *pointer)
{
  bool changed = false;
  TargetList targets = targets_in(shadows, pointer);
  for_each (target, targets)
    changed |= mark_shadowed(shadows, target.object);
  return changed;
}

static bool points_to_shadowed(const Shadows *shadows, const Object *object)
{
  for_each (cell, object->pointers)
    for_each (target, cell->targets)
      if (comes_with_shadow(shadows, target))
        return true;
  return false;
}

/* A block and what it is reallocated to have shadows together. */
static bool spread_shadows(Shadows *shadows, const Instr *instr)
{
  const KnownFunction *known = known_callee(instr);
  if (known && (known->flags & ALLOCATES) && argument_used_as(known, instr, 'f'))
    return has_shadow(shadows, result_of(instr)) && mark_targets(shadows, result_of(instr));
  return false;
}

static void mark_lent(Shadows *shadows, const Instr *call)
{
  for (unsigned i = 1; i < call->operands.count; i++) {
    CellList cells = is_listed_operand(call, i) ? cells_at(shadows->activity->cells, call, i) : (CellList){0};
    for_each (cell, cells)
      if (may_lead_to_floats(shadows->activity->program, cell->object->shape) || !cell->is_open)
        mark_shadowed(shadows, cell->object);
  }
}

static void mark_objects(Shadows *shadows)
{
  const Activity *activity = shadows->activity;
  for_each (object, activity->points_to->objects) {
    shadows->is_shadowed[object->id] = object->kind == OBJECT_LISTED;
    if (((object->is_output && !object->symbol) || object->is_kept) &&
        may_lead_to_floats(activity->program, object->shape))
      mark_shadowed(shadows, object);
    if (object->is_shared && object->is_output)
      mark_shadowed(shadows, object);
  }
  for_each (procedure, activity->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (accesses_derivative(activity, instr)) {
        mark_targets(shadows, operand_of(instr, 0));
        map_add(&shadows->float_pointers, root_of(operand_of(instr, 0)));
      } else if (rules_of(instr) && needs_rules(activity, instr)) {
        mark_lent(shadows, instr);
      }
  for_each (procedure, activity->program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (copies_shared_bytes(activity->points_to, instr)) {
        mark_targets(shadows, operand_of(instr, 0));
        mark_targets(shadows, operand_of(instr, 1));
      }
  for (bool changed = true; changed;) {
    changed = false;
    for_each (object, activity->points_to->objects)
      changed |= points_to_shadowed(shadows, object) && mark_shadowed(shadows, object);
    for_each (procedure, activity->program->procedures)
      for_each_nested (instr, procedure->copy->body)
        changed |= spread_shadows(shadows, instr);
  }
}

typedef struct FloatPointers {
  Map *set;
  bool changed;
} FloatPointers;

static void link_float_pointer(void *context, const Value *from, const Value *to)
{
  FloatPointers *pointers = context;
  pointers->changed |= from->type == TY_PTR && map_get(pointers->set, to) && map_add(pointers->set, root_of(from));
}

static void spread_float_pointers(Shadows *shadows)
{
  const Program *program = shadows->activity->program;
  for (FloatPointers pointers = {&shadows->float_pointers, true}; pointers.changed;) {
    pointers.changed = false;
    for_each (procedure, program->procedures)
      for_each_nested (instr, procedure->copy->body)
        follow_links(program, instr, link_float_pointer, &pointers);
  }
}

static void mark_procedures(Shadows *shadows)
{
  const Program *program = shadows->activity->program;
  map_add(&shadows->differentiated, program->procedures.items[0]);
  for (bool changed = true; changed;) {
    changed = false;
    for_each (procedure, program->procedures)
      for_each_nested (instr, procedure->copy->body) {
        if (needs_derivative(shadows, procedure))
          break;
        changed |= is_differentiated(shadows, instr) && map_add(&shadows->differentiated, procedure);
      }
  }
}

static void include_access(Span *whole, const Program *program, const Instr *access)
{
  Span span = span_of(program, access);
  if (access->op == OP_LOAD && span.latest > whole->latest)
    whole->latest = span.latest;
  if (access->op == OP_STORE && span.earliest < whole->earliest)
    whole->earliest = span.earliest;
}

/* The load whose value serves for nothing but this store to the same place, or null. */
static const Instr *updated_by(const Map *use_counts, const Instr *store, const Value *value, unsigned depth)
{
  const Instr *instr = value->definition, *load = NULL;
  if (!instr || !depth || map_number(use_counts, value) != 1 || instr->results.count != 1)
    return NULL;
  if (instr->op == OP_LOAD)
    return operand_of(instr, 0) == operand_of(store, 0) ? instr : NULL;
  if (has_property(instr, IS_PURE))
    for_each (operand, instr->operands)
      load = load ? load : updated_by(use_counts, store, operand, depth - 1);
  return load;
}

static void find_updates(Shadows *shadows, const Block *body)
{
  Map use_counts = {.arena = shadows->updates.arena};
  for_each_nested (instr, body)
    for_each (operand, instr->operands)
      if (is_float(operand->type))
        map_put_number(&use_counts, operand, map_number(&use_counts, operand) + 1);
  for_each_nested (instr, body) {
    const Instr *load = instr->op == OP_STORE ? updated_by(&use_counts, instr, operand_of(instr, 1), 4) : NULL;
    if (load)
      map_add(&shadows->updates, load);
  }
}

/* A rule may both store and read. */
static void include_call(Span *whole, const Program *program, const Instr *call)
{
  Span span = span_of(program, call);
  whole->earliest = span.earliest < whole->earliest ? span.earliest : whole->earliest;
  whole->latest = span.latest > whole->latest ? span.latest : whole->latest;
}

static void find_read_back(Shadows *shadows)
{
  const Activity *activity = shadows->activity;
  shadows->read_back = shadows->unlisted = activity->program->is_exported ? (Span){0, NEVER} : (Span){NEVER, 0};
  for_each (procedure, activity->program->procedures)
    for_each_nested (instr, procedure->copy->body) {
      if (rules_of(instr) && feeding_of(activity, instr))
        include_call(&shadows->read_back, activity->program, instr);
      if (is_imported_call(instr) && feeding_of(activity, instr))
        include_call(&shadows->unlisted, activity->program, instr);
      if (may_meet_in_unlisted(activity, instr))
        include_access(&shadows->unlisted, activity->program, instr);
      bool is_load = instr->op == OP_LOAD;
      if ((!is_load && instr->op != OP_STORE) || map_get(&shadows->updates, instr) ||
          !may_point_to(activity->points_to, operand_of(instr, 0), OBJECT_LISTED))
        continue;
      const Value *moved = is_load ? result_of(instr) : operand_of(instr, 1);
      if (is_active(activity, moved) || has_shadow(shadows, moved))
        include_access(&shadows->read_back, activity->program, instr);
    }
}

Shadows *find_shadows(const Activity *activity)
{
  Arena *arena = activity->program->arena;
  Shadows *shadows = arena_new(arena, Shadows);
  shadows->activity = activity;
  shadows->is_shadowed = arena_array(arena, bool, activity->points_to->objects.count);
  shadows->updates.arena = shadows->differentiated.arena = shadows->float_pointers.arena = arena;
  shadows->has_messenger = needs_messenger(activity->program);
  mark_objects(shadows);
  spread_float_pointers(shadows);
  for_each (procedure, activity->program->procedures)
    find_updates(shadows, procedure->copy->body);
  find_read_back(shadows);
  mark_procedures(shadows);
  return shadows;
}
