/* The elements of a library's containers, which macros such as PyList_GET_ITEM load.

   Unlike a field, such an element is only a borrow. But a function that replaces or removes elements owns those that
   were there, perhaps before it says so; there they count as fields do. */
#include "ownership/walk.h"

/* As in `retain(GET(list, i)); return GET(list, i);`. */
static bool is_unnamed_item(const OwnershipHost *host, const Value *value)
{
  return value && !value->name && defined_by(value, OP_LOAD) && host->describe_access(value->definition).is_item;
}

/* An inline function that only stores, as PyList_SET_ITEM and Py_SET_SIZE do. */
static bool is_setter(const Step *step)
{
  for_each (effect, step->effects)
    if (effect.kind == EFFECT_RETAINS || effect.kind == EFFECT_RELEASES)
      return false;
  return step->call.is_inline && !step->instr->results.count && step->instr->operands.count > 2;
}

void note_item_use(Plan *plan, const OwnershipHost *host, const Step *step)
{
  plan->juggles_items |= step->instr->op == OP_STORE && step->access.is_item;
  for_each (effect, step->effects)
    plan->juggles_items |=
        effect.kind == EFFECT_RETAINS && is_unnamed_item(host, argument_of(step->instr, effect.argument));
  if (!is_setter(step))
    return;
  const Instr *maker = defined_by(argument_of(step->instr, 1), OP_CALL);
  const Function *callee = maker ? direct_callee(maker) : NULL;
  bool is_new = callee && callee->contract && callee->contract->result == RESULT_OWNED;
  plan->fills_items |= is_new;
  plan->juggles_items |= !is_new;
}

static Id container_of(const State *state, Id address)
{
  Id items = root_of(state, address);
  for_each_cell (cell, state)
    if (cell->value == items && !state->terms[items].object.kind)
      return cell->base;
  return items;
}

void lend_item(Walk *walk, Id address, Id item)
{
  Term *term = term_at(walk, item);
  Id container = container_of(walk->state, address);
  const Term *holder = term_at(walk, container);
  if (walk->plan.juggles_items || term->is_input || !is_followed(holder) ||
      (walk->plan.fills_items && holder->object.count > 0))
    return;
  term->object = (Object){.kind = OBJECT_MORTAL};
  add_event(walk, item, EVENT_ITEM_LOADED, NULL);
  keep_alive(walk, item, container);
}
