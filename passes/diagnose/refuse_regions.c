/* Refuse a body that can have no derivative, and a coroutine-like region that an active value is in or lives across.

   A parameter that still has its first value is an input, as listed memory is, and is not in the region. */
#include "analysis/library.h"
#include "diagnose/refusal.h"

static const char *active_name(const Checker *checker, const Function *function)
{
  const char *memory = NULL;
  for_each_nested (instr, function->body) {
    for_each (operand, instr->operands)
      if (operand->name && is_active(checker->activity, operand))
        return operand->name;
    /* What is written says more than the input that it is computed from. */
    if (has_property(instr, IS_ACCESS) && is_differentiated(checker->shadows, instr) &&
        (!memory || instr->op == OP_STORE) && name_behind(checker, operand_of(instr, 0)))
      memory = name_behind(checker, operand_of(instr, 0));
  }
  for_each (parameter, function->body->parameters)
    if (!memory && has_shadow(checker->shadows, parameter))
      memory = name_behind(checker, parameter);
  return memory;
}

bool refuse_region(Checker *checker, const Procedure *procedure, const Obstacle *region, const char *name)
{
  begin_refusal(checker, procedure);
  add_remark(checker, region->location, "cannot differentiate through %s: %s is active %s; %s", region->what,
             quoted(checker, name, "a value"), region->kind == OBSTACLE_FIXED ? "in the same function" : "across it",
             region->cure);
  if (region->other_end)
    add_remark(checker, region->other_end, "the region reaches to here");
  return true;
}

/* The deepest one, since a nonlocal goto is nearer to the cause than its label. */
static bool check_obstacles(Checker *checker)
{
  for (unsigned i = checker->program->procedures.count; i-- > 0;) {
    const Procedure *procedure = checker->program->procedures.items[i];
    if (procedure->original->obstacle && needs_derivative(checker->shadows, procedure))
      return refuse_region(checker, procedure, procedure->original->obstacle, active_name(checker, procedure->copy));
  }
  return false;
}

typedef struct Crossing {
  const Checker *checker;
  Map later; /* the values that are made after the call */
  bool is_found;
  const char *name;
} Crossing;

static bool is_input(const Value *value)
{
  return value->parameter_of && !value->parameter_of->owner;
}

static void note_value(Crossing *crossing, const Value *value)
{
  if (!is_active(crossing->checker->activity, value) || is_input(value))
    return;
  crossing->is_found = true;
  crossing->name = crossing->name ? crossing->name : value->name;
}

static void note_later_uses(Crossing *crossing, const Instr *instr)
{
  for_each (operand, instr->operands)
    if (!map_get(&crossing->later, operand))
      note_value(crossing, operand);
  for_each_owned_block (block, instr) {
    for_each (parameter, block->parameters)
      map_add(&crossing->later, parameter);
    for_each_instr (inner, block)
      note_later_uses(crossing, inner);
  }
  for_each (result, instr->results)
    map_add(&crossing->later, result);
}

static void note_live_values(Crossing *crossing, const Instr *call)
{
  for (const Instr *at = call; at; at = at->parent->owner) {
    for_each (result, at->results)
      map_add(&crossing->later, result);
    if (is_loop(at))
      for_each_nested (instr, at->blocks[0])
        for_each (operand, instr->operands)
          if (defining_block(operand) && !is_within(defining_block(operand), at))
            note_value(crossing, operand);
    for (const Instr *instr = at->next; instr; instr = instr->next)
      note_later_uses(crossing, instr);
    if (at->parent->last->op == OP_UNREACHABLE)
      return;
  }
}

/* A variable may be in memory only because it is volatile. Order in memory is known for the primal alone. */
static void note_live_variables(Crossing *crossing, const Instr *call)
{
  const Activity *activity = crossing->checker->activity;
  for_each_instr (slot, primal_of(activity->program)->body) {
    const Object *object = slot->op == OP_SLOT ? object_made_by(activity->points_to, slot) : NULL;
    if (!object || !object->name || !object->shape || object->shape->kind != SHAPE_SCALAR)
      continue;
    for_each (cell, activity->cells->by_object[object->id])
      if (cell->first_store && !(cell->first_store->op == OP_STORE && is_input(operand_of(cell->first_store, 1))) &&
          is_varied_before(activity, cell, call) && is_useful_after(activity, cell, call)) {
        crossing->is_found = true;
        crossing->name = crossing->name ? crossing->name : object->name;
      }
  }
}

/* A switch of contexts, and the procedure that makes it. */
typedef struct Switch {
  const Instr *call;
  const Procedure *procedure;
} Switch;

static bool makes_context(const Program *program, Map *seen, const Procedure *procedure, Switch *found)
{
  bool makes = false;
  if (map_add(seen, procedure))
    for_each_nested (instr, procedure->copy->body) {
      unsigned flags = known_callee(instr) ? known_callee(instr)->flags : 0;
      const Procedure *callee = called_procedure(program, instr);
      if ((flags & SWITCHES_CONTEXT) && instr->obstacle)
        *found = (Switch){instr, procedure};
      makes |= (flags & MAKES_CONTEXT) || (callee && makes_context(program, seen, callee, found));
    }
  return makes;
}

/* The region of a callee that switches to a context which it did not make takes in its callers too. */
static Switch region_at(const Checker *checker, const Procedure *procedure, const Instr *call)
{
  const Procedure *callee = called_procedure(checker->program, call);
  Switch found = {0};
  if (call->obstacle)
    return (Switch){call, procedure};
  Map seen = {.arena = checker->program->arena};
  return callee && !makes_context(checker->program, &seen, callee, &found) ? found : (Switch){0};
}

static bool check_crossing(Checker *checker, const Procedure *procedure, const Instr *call)
{
  Switch region = region_at(checker, procedure, call);
  if (!region.call)
    return false;
  Crossing crossing = {checker, {.arena = checker->program->arena}, false, NULL};
  note_live_values(&crossing, call);
  if (!procedure->first_call)
    note_live_variables(&crossing, call);
  return crossing.is_found && refuse_region(checker, region.procedure, region.call->obstacle, crossing.name);
}

static bool has_region(const Program *program)
{
  for_each (procedure, program->procedures)
    if (procedure->original->has_region)
      return true;
  return false;
}

/* A switch is unknown code too. It goes first, since it explains what other statements could be blamed for. */
bool check_regions(Checker *checker)
{
  if (check_obstacles(checker))
    return true;
  InstrList switches = {0};
  if (has_region(checker->program))
    for_each (procedure, checker->program->procedures)
      for_each_nested (instr, procedure->copy->body) {
        if (instr->op == OP_CALL && check_crossing(checker, procedure, instr))
          return true;
        if (instr->obstacle)
          list_push(checker->program->arena, switches, instr);
      }
  for_each (call, switches)
    if (check_foreign(checker, call))
      return true;
  return false;
}
