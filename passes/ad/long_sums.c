/* Find the adjoints that are summed in `total_type`. Reading a value in a loop reverses to a sum that the source does
   not have, so its author could not choose a type wide enough for it. */
#include "ad/long_sums.h"

#include "loops/sums.h"

enum { DEEPEST_CHOICE = 6 };

typedef struct Finder {
  Arena *arena;
  Map sums;
  Map is_read;     /* by more than a choice or a sum, which hand an adjoint back as it is */
  Map positions;   /* of results among their instruction's */
  ValueList chain; /* the choices by which an iteration may leave a carried value as it was */
} Finder;

static bool is_narrow_tangent(const Value *value)
{
  return value->is_linear && total_type(value->type) != value->type;
}

static bool may_hold(Finder *finder, Value *value, const Value *start, unsigned depth)
{
  const Instr *instr = value->definition;
  bool holds = value == start;
  if (!holds && instr && depth && value->is_linear) {
    unsigned position = (unsigned)map_number(&finder->positions, value);
    for (unsigned side = 1; instr->op == OP_SELECT && side <= 2; side++)
      holds |= may_hold(finder, operand_of(instr, side), start, depth - 1);
    for_each_owned_block (arm, instr)
      if (instr->op == OP_IF && arm->last->op == OP_YIELD)
        holds |= may_hold(finder, operand_of(arm->last, position), start, depth - 1);
    if (is_loop(instr) && map_get(&finder->sums, carried_value(instr, position).current))
      holds |= may_hold(finder, *carried_value(instr, position).first, start, depth - 1);
  }
  if (holds)
    list_push(finder->arena, finder->chain, value);
  return holds;
}

/* A variable that only some iterations assign is read by all those in between. */
static void find_held(Finder *finder, Carried carried)
{
  finder->chain.count = 0;
  if (!carried.next || !may_hold(finder, *carried.next, carried.current, DEEPEST_CHOICE))
    return;
  bool is_read = false;
  for_each (link, finder->chain)
    is_read |= map_get(&finder->is_read, link) || map_get(&finder->sums, link);
  if (!is_read)
    return;
  map_add(&finder->sums, carried.last);
  for_each (link, finder->chain)
    map_add(&finder->sums, link);
}

static void find_in_block(Finder *finder, const Block *block)
{
  for_each_instr (instr, block) {
    bool hands_back = instr->op == OP_ADD || instr->op == OP_SUB || instr->op == OP_SELECT || instr->op == OP_YIELD;
    for_each (operand, instr->operands) {
      if (!is_narrow_tangent(operand))
        continue;
      if (enclosing_loop(defining_block(operand)) != enclosing_loop(block))
        map_add(&finder->sums, operand);
      if (!hands_back && !is_loop(instr))
        map_add(&finder->is_read, operand);
    }
    for_each_owned_block (inner, instr)
      find_in_block(finder, inner);
    for_each (result, instr->results) {
      if (!is_narrow_tangent(result) || !has_property(instr, OWNS_BLOCKS))
        continue;
      map_put_number(&finder->positions, result, result_at);
      if (is_loop(instr))
        find_held(finder, carried_value(instr, result_at));
    }
  }
}

Map find_long_sums(Arena *arena, const Block *body)
{
  Map empty = {.arena = arena};
  Finder finder = {arena, empty, empty, empty, {0}};
  find_in_block(&finder, body);
  return finder.sums;
}
