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

/* Whether the address leads from a new reference. */
static bool is_in_new_object(const Value *address)
{
  while (defined_by(address, OP_OFFSET) || defined_by(address, OP_MEMBER) || defined_by(address, OP_LOAD))
    address = operand_of(address->definition, 0);
  const Function *callee = defined_by(address, OP_CALL) ? direct_callee(address->definition) : NULL;
  return callee && callee->contract && callee->contract->result == RESULT_OWNED;
}

void note_item_use(Plan *plan, const OwnershipHost *host, const Step *step)
{
  plan->juggles_items |= step->instr->op == OP_STORE && step->access.is_item;
  for_each (effect, step->effects)
    plan->juggles_items |=
        effect.kind == EFFECT_RETAINS && is_unnamed_item(host, argument_of(step->instr, effect.argument));
  if (step->instr->op == OP_LOAD && step->access.is_item)
    plan->reads_new_items |= is_in_new_object(operand_of(step->instr, 0));
  if (is_setter(step)) {
    const Value *container = argument_of(step->instr, 1);
    plan->fills_items = true;
    plan->juggles_items |= !defined_by(container, OP_CALL) || !is_in_new_object(container);
  }
  /* It may fill a container with borrows, and retain them as it reads them back. */
  plan->juggles_items |= plan->fills_items && plan->reads_new_items;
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
