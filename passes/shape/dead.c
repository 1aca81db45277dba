/* Delete instructions, results and carried values that nothing with an effect depends on.

   Needs:  nested form.
   Leaves: no loop whose only work is to end; such a loop is taken to end. */
#include "shape/shape.h"

typedef struct Marker {
  Map live; /* values and instructions */
  ValueList work;
} Marker;

static void mark_value(Marker *marker, Value *value)
{
  if (defining_block(value) && map_add(&marker->live, value))
    list_push(marker->live.arena, marker->work, value);
}

/* Marks what decides whether and how an instruction runs, but not what a block yields. */
static void mark_instr(Marker *marker, const Instr *instr)
{
  for (; instr && map_add(&marker->live, instr); instr = instr->parent->owner) {
    if (instr->op == OP_LOOP) {
      if (instr->blocks[0]->last->op == OP_YIELD)
        mark_value(marker, operand_of(instr->blocks[0]->last, 0));
    } else if (has_property(instr, OWNS_BLOCKS)) {
      mark_value(marker, operand_of(instr, 0));
    } else {
      for_each (operand, instr->operands)
        mark_value(marker, operand);
    }
  }
}

static void mark_carried(Marker *marker, const Instr *loop, unsigned index)
{
  Carried carried = carried_value(loop, index);
  mark_value(marker, carried.current);
  mark_value(marker, carried.last);
  mark_value(marker, *carried.first);
  if (carried.next)
    mark_value(marker, *carried.next);
}

static void mark_sources(Marker *marker, const Map *indices, const Value *value)
{
  const Instr *instr = value->definition ? value->definition : value->parameter_of->owner;
  unsigned index = map_number(indices, value);
  mark_instr(marker, instr);
  if (!index)
    return;
  if (is_loop(instr))
    mark_carried(marker, instr, index - 1);
  else
    for_each_owned_block (arm, instr)
      if (arm->last->op == OP_YIELD)
        mark_value(marker, operand_of(arm->last, index - 1));
}

/* Keeps the items before `skip`, and those after it whose result is live. */
static void keep_live(const Marker *marker, ValueList *list, unsigned skip, ValueList results)
{
  list->count = skip;
  for_each (result, results)
    if (map_get(&marker->live, result))
      list->items[list->count++] = list->items[skip + result_at];
}

static bool sweep(const Marker *marker, Block *block)
{
  bool changed = false;
  for_each_instr (instr, block) {
    if (instr != block->last && !map_get(&marker->live, instr)) {
      remove_instr(instr);
      changed = true;
    } else if (has_property(instr, OWNS_BLOCKS)) {
      ValueList results = instr->results;
      for_each_owned_block (inner, instr) {
        changed |= sweep(marker, inner);
        if (inner->last->op == OP_YIELD)
          keep_live(marker, &inner->last->operands, instr->op == OP_LOOP, results);
      }
      if (is_loop(instr)) {
        keep_live(marker, &instr->operands, instr->op == OP_FOR, results);
        keep_live(marker, &instr->blocks[0]->parameters, instr->op == OP_FOR, results);
      }
      keep_live(marker, &instr->results, 0, results);
      changed |= instr->results.count != results.count;
    }
  }
  return changed;
}

bool delete_dead_code(Function *function)
{
  Arena scratch = {0};
  Marker marker = {.live = {.arena = &scratch}};
  Map indices = {.arena = &scratch};
  for_each_nested (instr, function->body) {
    if (has_property(instr, HAS_EFFECT) || instr->op == OP_RETURN || instr->is_pinned || instr->access.is_volatile)
      mark_instr(&marker, instr);
    if (has_property(instr, OWNS_BLOCKS))
      for_each (result, instr->results) {
        map_put_number(&indices, result, result_at + 1);
        if (is_loop(instr))
          map_put_number(&indices, carried_value(instr, result_at).current, result_at + 1);
      }
  }
  while (marker.work.count)
    mark_sources(&marker, &indices, list_pop(marker.work));
  bool changed = sweep(&marker, function->body);
  arena_free(&scratch);
  return changed;
}
