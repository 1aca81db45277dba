/* Skip reverse loops that have nothing to add, and all but one iteration of a search.

   A loop that stores no tangent, and has no store to undo, gets adjoints only through its results. If those are zero,
   as they are for every candidate but one after a minimum, its reverse adds nothing. If it carries one tangent, and
   each iteration either passes that on untouched or replaces it by one that does not depend on it, then only the last
   iteration to replace it has any part in the result. The forward loop notes which that is, and the reverse one runs no
   other.

   Needs:  a sweep that is being transposed.
   Leaves: nothing for later, once visit_winners has run. */
#include "loops/skip.h"

#include "ir/clone.h"
#include "loops/loops.h"
#include "remark.h"

enum { DEEPEST_CHOICE = 6 };

typedef struct Search {
  Module *module;
  const Value *best;
  Map uses;
  Map *conditions;
} Search;

static bool has_reverse_effects(const Sweep *sweep, const Instr *loop)
{
  for_each_nested (instr, loop->blocks[0])
    if (instr->is_linear || called_sweep(sweep, instr) || map_get(&sweep->undone, instr))
      return true;
  return false;
}

/* What a selection or an `if` gives when its condition holds, or fails. Null for any other value. */
static const Value *side_of(const Value *value, bool holds)
{
  const Instr *instr = value->definition;
  if (defined_by(value, OP_SELECT))
    return operand_of(instr, holds ? 1 : 2);
  if (!defined_by(value, OP_IF) || instr->blocks[0]->last->op != OP_YIELD || instr->blocks[1]->last->op != OP_YIELD)
    return NULL;
  unsigned index = 0;
  while (instr->results.items[index] != value)
    index++;
  return operand_of(instr->blocks[!holds]->last, index);
}

/* The uses of the best so far that reach `value` through choices that have no other use. */
static unsigned count_chosen(const Search *search, const Value *value, unsigned depth)
{
  if (value == search->best)
    return 1;
  if (!depth || !value->is_linear || !side_of(value, true) || map_number(&search->uses, value) != 1)
    return 0;
  return count_chosen(search, side_of(value, true), depth - 1) + count_chosen(search, side_of(value, false), depth - 1);
}

/* Whether `value` is something other than the best so far. `is_sure`: it is, in an iteration that wins. */
static Value *build_replaces(const Search *search, const Value *value, unsigned depth, bool is_sure)
{
  if (value == search->best || !count_chosen(search, value, depth))
    return const_bool(search->module, value != search->best);
  Instr *choice = value->definition;
  Value *sides[2];
  for (unsigned holds = 0; holds < 2; holds++) {
    bool is_only_way = is_sure && side_of(value, !holds) == search->best;
    if (is_only_way && defining_block(operand_of(choice, 0)))
      map_put(search->conditions, operand_of(choice, 0), const_bool(search->module, holds));
    sides[holds] = build_replaces(search, side_of(value, holds), depth - 1, is_only_way);
  }
  Builder builder = builder_after(search->module, choice);
  return choice->op == OP_IF ? add_if_result(search->module, choice, sides[1], sides[0])
                             : build_select(&builder, operand_of(choice, 0), sides[1], sides[0]);
}

static Value *find_winner(const Sweep *sweep, Instr *loop, Map *conditions)
{
  unsigned index = 0;
  while (!loop->results.items[index]->is_linear)
    index++;
  const Value *next = *carried_value(loop, index).next;
  Search search = {sweep->forward->module, carried_value(loop, index).current, {.arena = sweep->arena}, conditions};
  if (!side_of(next, true))
    return NULL;
  for_each_nested (instr, loop->blocks[0])
    for_each (operand, instr->operands)
      if (operand->is_linear)
        map_put_number(&search.uses, operand, map_number(&search.uses, operand) + 1);
  if (count_chosen(&search, next, DEEPEST_CHOICE) != map_number(&search.uses, search.best))
    return NULL;
  Value *replaces = build_replaces(&search, next, DEEPEST_CHOICE, true);
  Builder end = builder_before(search.module, loop->blocks[0]->last);
  Carried winner = add_carried(search.module, loop, build_i64(&end, 0));
  Value *position = build_binary(&end, OP_ADD, loop->blocks[0]->parameters.items[0], build_i64(&end, 1));
  *winner.next = build_select(&end, replaces, position, winner.current);
  remark_optimized(search.module, loop->location, "only the iteration that wins this search is reversed");
  return winner.last;
}

Skip plan_skip(const Sweep *sweep, Builder *builder, Instr *loop, ValueList adjoints)
{
  Skip skip = {const_bool(builder->module, true), .conditions.arena = sweep->arena};
  if (!is_enabled(builder->module, OPTIMIZE_SKIP) || has_reverse_effects(sweep, loop))
    return skip;
  skip.has_work = const_bool(builder->module, false);
  for_each (adjoint, adjoints) {
    Value *is_nonzero = build_convert(builder, TY_BOOL, adjoint);
    is_nonzero->definition->is_shortcut = true;
    skip.has_work = build_binary(builder, OP_OR, is_nonzero, skip.has_work);
  }
  if (loop->op == OP_FOR && adjoints.count == 1 && (skip.winner = find_winner(sweep, loop, &skip.conditions)))
    skip.has_work = build_binary(builder, OP_AND, skip.has_work, build_convert(builder, TY_BOOL, skip.winner));
  return skip;
}

void apply_skip(Sweep *sweep, const Skip *skip, Instr *reverse)
{
  if (!skip->winner)
    return;
  /* The whole count is named too, since places on the tape depend on it. */
  Builder builder = builder_before(sweep->forward->module, reverse);
  reverse->operands.items[0] = build_binary(&builder, OP_MIN, skip->winner, operand_of(reverse, 0));
  map_add(&sweep->searches, reverse);
  for_each_nested (instr, reverse->blocks[0])
    for_each (operand, instr->operands)
      instr->operands.items[operand_at] = mapped_value(&skip->conditions, operand);
}

void visit_winners(const Sweep *sweep)
{
  if (!sweep->searches.count)
    return;
  for_each_nested (instr, sweep->reverse->body)
    if (map_get(&sweep->searches, instr)) {
      Builder builder = builder_before(sweep->forward->module, instr);
      Value *one = build_i64(&builder, 1);
      start_loop_at(builder.module, instr, build_binary(&builder, OP_SUB, operand_of(instr, 0), one));
      instr->operands.items[0] = one;
    }
  resolve_all(sweep->reverse->body);
}
