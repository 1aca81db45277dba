/* Two ranges join where one ends at the start of the other, and a loop's ranges join where each iteration's does so
   with the next one's. That needs no range to be in order: whatever lies between the outer bounds is in one of them. */
#include "loops/written.h"

enum { MOST_SEARCHED = 96 };

typedef struct Finder {
  Prover *prover;
  const Map *writes;
  Map *before;
  Map by_block; /* what each writes by itself */
} Finder;

#define for_each_written(entry, list)                                                                                  \
  for (unsigned entry##_at = 0; !entry##_at; entry##_at = 1)                                                           \
    for (const Written *entry = (list); entry && entry##_at++ < MOST_SEARCHED; entry = entry->next)

static const Written *push(Finder *finder, const Written *list, const Range *range)
{
  Written *entry = arena_new(finder->prover->arena, Written);
  *entry = (Written){list, *range};
  return entry;
}

static const Range *find_neighbour(const Written *list, const Range *range, bool is_below)
{
  for_each_written (entry, list)
    if (entry->range.base == range->base &&
        (is_below ? are_equal(&entry->range.high, &range->low) : are_equal(&entry->range.low, &range->high)))
      return &entry->range;
  return NULL;
}

static const Written *add_range(Finder *finder, const Written *list, Range range)
{
  const Range *below = find_neighbour(list, &range, true), *above = find_neighbour(list, &range, false);
  list = push(finder, list, &range);
  range.low = below ? below->low : range.low;
  range.high = above ? above->high : range.high;
  return below || above ? push(finder, list, &range) : list;
}

static bool only_index_changes(const Polynomial *polynomial, const Instr *loop)
{
  for (unsigned i = 0; i < polynomial->count; i++)
    for (unsigned j = 0; j < MOST_FACTORS && polynomial->terms[i].factors[j]; j++) {
      const Value *factor = polynomial->terms[i].factors[j];
      if (factor != loop->blocks[0]->parameters.items[0] && !is_invariant_in(factor, loop))
        return false;
    }
  return true;
}

/* Whether `bound` in the next iteration is `other` in this one. */
static bool reaches(const Polynomial *bound, const Polynomial *other, Value *index)
{
  Polynomial next = {.terms = {{1, {index}}, {.coefficient = 1}}, .count = 2}, moved = *bound;
  return substitute(&moved, index, &next) && are_equal(&moved, other);
}

/* Makes one iteration's range into that of the first `count`. */
static bool join_iterations(Range *range, const Instr *loop, const Polynomial *count)
{
  Value *index = loop->blocks[0]->parameters.items[0];
  if (!is_invariant_in(range->base, loop) || !only_index_changes(&range->low, loop) ||
      !only_index_changes(&range->high, loop))
    return false;
  bool rises = reaches(&range->low, &range->high, index);
  if (!rises && !reaches(&range->high, &range->low, index))
    return false;
  Polynomial *fixed = rises ? &range->low : &range->high, *moving = rises ? &range->high : &range->low;
  *moving = *fixed;
  return substitute(fixed, index, &(Polynomial){0}) && substitute(moving, index, count);
}

static const Written *written_in(Finder *finder, const Block *block);

/* A count that stands for zero may be negative, so the range of one iteration must be in order. */
static const Written *add_loop(Finder *finder, const Written *list, const Instr *loop)
{
  Polynomial count;
  for_each_written (entry, find_count(&count, loop) ? written_in(finder, loop->blocks[0]) : NULL) {
    Range range = entry->range;
    if (join_iterations(&range, loop, &count) &&
        show_at_most(finder->prover, &entry->range.low, &entry->range.high, loop))
      list = add_range(finder, list, range);
  }
  return list;
}

static const Written *add_branch(Finder *finder, const Written *list, const Instr *branch)
{
  for_each_written (entry, written_in(finder, branch->blocks[0]))
    for_each_written (other, written_in(finder, branch->blocks[1]))
      if (entry->range.base == other->range.base && are_equal(&entry->range.low, &other->range.low) &&
          are_equal(&entry->range.high, &other->range.high)) {
        list = add_range(finder, list, entry->range);
        break;
      }
  return list;
}

static const Written *add_instr(Finder *finder, const Written *list, const Instr *instr)
{
  if (instr->op == OP_FOR)
    return add_loop(finder, list, instr);
  if (instr->op == OP_IF)
    return add_branch(finder, list, instr);
  if (!map_get(finder->writes, instr) || (instr->op == OP_STORE && !const_equals(*guard_of(instr), 1)))
    return list;
  Range range = address_range(instr, 0);
  return range.base ? add_range(finder, list, range) : list;
}

static const Written *written_in(Finder *finder, const Block *block)
{
  if (!map_get(&finder->by_block, block)) {
    const Written *list = NULL;
    for_each_instr (instr, block)
      list = add_instr(finder, list, instr);
    ((Written *)map_entry(&finder->by_block, block, sizeof(Written)))->next = list;
  }
  return ((const Written *)map_get(&finder->by_block, block))->next;
}

static const Written *add_earlier_iterations(Finder *finder, const Written *list, const Instr *loop)
{
  Polynomial done = {.terms = {{1, {loop->blocks[0]->parameters.items[0]}}}, .count = 1};
  for_each_written (entry, written_in(finder, loop->blocks[0])) {
    Range range = entry->range;
    if (join_iterations(&range, loop, &done))
      list = add_range(finder, list, range);
  }
  return list;
}

static const Written *walk(Finder *finder, const Block *block, const Written *list)
{
  for_each_instr (instr, block) {
    if (instr->op == OP_LOAD || instr->op == OP_COPY)
      map_put(finder->before, instr, list);
    for_each_owned_block (inner, instr)
      walk(finder, inner,
           instr->op == OP_FOR && !instr->descending ? add_earlier_iterations(finder, list, instr) : list);
    list = add_instr(finder, list, instr);
  }
  return list;
}

const Written *find_written(Prover *prover, const Map *writes, Map *before)
{
  return walk(&(Finder){prover, writes, before, {.arena = prover->arena}}, prover->loop->blocks[0], NULL);
}

static const Range *first_holder(Prover *prover, const Written *written, const Range *range, const Instr *at)
{
  for_each_written (entry, written)
    if (show_within(prover, range, &entry->range, at))
      return &entry->range;
  return NULL;
}

const Range *find_holder(Prover *prover, const Written *written, const Range *range, const Instr *at)
{
  bool may_test = prover->may_test;
  prover->may_test = false;
  const Range *holder = first_holder(prover, written, range, at);
  prover->may_test = may_test;
  return holder || !may_test ? holder : first_holder(prover, written, range, at);
}
