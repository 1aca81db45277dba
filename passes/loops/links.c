/* Show that the reverses of a loop's iterations may run in any order, and ahead of the reverse of its tail.

   Transposed, a load of a tangent adds to an adjoint, an update (`+=`) reads one, and a store reads and clears one. So
   loads commute with loads, and updates with updates. Any other two that may meet must be one of these:
     apart     their ranges over the whole loop do not meet;
     in step   they meet only within one iteration;
     scratch   where they meet, the iteration stores before it loads, so its reverse leaves zero there. The adjoint must
               be zero to begin with: in a shadow of ours it is, since the tail does not touch it, and the caller's is
               tested. */
#include "analysis/address.h"
#include "loops/fuse.h"
#include "loops/written.h"
#include "runtime/runtime.h"

enum { MOST_PAIRS = 50000, LONGEST_UPDATE = 64 };

typedef struct Touch {
  const Instr *instr;
  bool is_update, is_blank;
  const Range *whole; /* null until it is needed */
} Touch;

typedef LIST_OF(Touch *) TouchList;

typedef struct Links {
  Fusion *fusion;
  Prover *prover;
  TouchList loads, stores, tail;
  Map uses;
  Map written; /* by load */
} Links;

bool writes_tangents(const Instr *instr)
{
  const Instr *next = instr->next;
  return instr->is_linear ||
         (instr->op == OP_FILL && next->op == OP_FILL && next->is_linear &&
          operand_of(instr, 0) == operand_of(next, 0) && operand_of(instr, 2) == operand_of(next, 2));
}

/* Whether it is an address in a shadow that this iteration made. */
static bool is_fresh(const Links *links, const Value *value)
{
  const Instr *maker = value->type == TY_PTR ? root_of(value)->definition : NULL;
  return maker && makes_shadow(links->fusion->sweep, maker) && is_within(maker->parent, links->prover->loop);
}

/* An iteration's tape is taken back at its end, so nothing on it may last longer. */
static bool check_instr(Links *links, const Instr *instr)
{
  Fusion *fusion = links->fusion;
  if (is_reversed_call(fusion->sweep, instr))
    return note_obstacle(fusion, "the call at line %d is not inlined", instr, NULL);
  bool is_lasting = false;
  for_each (operand, instr->operands) {
    bool is_address = operand_at == 0 && (has_property(instr, IS_ACCESS) || instr->op == OP_OFFSET);
    is_lasting |= !is_address && is_fresh(links, operand);
    if (operand == fusion->sweep->context) {
      Routine routine = routine_of(called_function(instr));
      is_lasting |= makes_shadow(fusion->sweep, instr) ? !const_equals(operand_of(instr, 3), 0)
                                                       : routine != RT_NOTE_LOST && routine != RT_CHECK_LOST;
    }
  }
  return !is_lasting || note_obstacle(fusion, "memory that line %d uses may outlive the iteration", instr, NULL);
}

/* The load at `address` that `sum` holds once, if nothing else uses it or the additions that it goes through. */
static const Instr *find_addend(const Links *links, const Value *sum, const Value *address, unsigned depth)
{
  const Instr *instr = sum->definition;
  if (!instr || !sum->is_linear || map_number(&links->uses, sum) != 1 || !depth)
    return NULL;
  if (instr->op == OP_LOAD)
    return operand_of(instr, 0) == address ? instr : NULL;
  if (instr->op != OP_ADD && instr->op != OP_SUB)
    return NULL;
  const Instr *load = find_addend(links, operand_of(instr, 0), address, depth - 1);
  return load || instr->op == OP_SUB ? load : find_addend(links, operand_of(instr, 1), address, depth - 1);
}

/* The load that makes a store an update, or null. */
static const Instr *find_updated(const Links *links, const Instr *store)
{
  const Instr *load = store->op == OP_STORE ? find_addend(links, operand_of(store, 1), operand_of(store, 0), 4) : NULL;
  if (!load || load->parent != store->parent || *guard_of(load) != *guard_of(store))
    return NULL;
  unsigned length = 0;
  for (const Instr *between = load->next; between != store; between = between->next)
    if (length++ == LONGEST_UPDATE || has_property(between, OWNS_BLOCKS) ||
        (between->is_linear && (between->op != OP_STORE || may_overlap(between, store))))
      return NULL;
  return load;
}

static Touch *add_touch(Links *links, TouchList *list, const Instr *instr)
{
  Touch *touch = arena_new(links->prover->arena, Touch);
  touch->instr = instr;
  list_push(links->prover->arena, *list, touch);
  return touch;
}

static bool gather_touches(Links *links)
{
  const Block *body = links->prover->loop->blocks[0];
  InstrList accesses = {0};
  for_each_nested (instr, body) {
    if (!check_instr(links, instr))
      return false;
    for_each (operand, instr->operands)
      map_put_number(&links->uses, operand, map_number(&links->uses, operand) + 1);
    if (has_property(instr, IS_ACCESS) && is_linear_instr(instr) && !is_fresh(links, operand_of(instr, 0)))
      list_push(links->prover->arena, accesses, instr);
  }
  Map updated = {.arena = links->prover->arena};
  while (accesses.count) {
    const Instr *access = list_pop(accesses);
    if (access->op == OP_COPY || may_overwrite(&links->fusion->writes, access) || access->access.region->is_mixed)
      return note_obstacle(links->fusion, "what line %d uses may be overwritten by a call, or as another type", access,
                           NULL);
    const Instr *load = find_updated(links, access);
    if (load)
      map_add(&updated, load);
    if (!map_get(&updated, access))
      add_touch(links, access->op == OP_LOAD ? &links->loads : &links->stores, access)->is_update = load != NULL;
  }
  return true;
}

static bool gather_tail(Links *links)
{
  for_each (instr, links->prover->tail)
    if (is_reversed_call(links->fusion->sweep, instr) && links->stores.count)
      return note_obstacle(links->fusion, "the call at line %d may read what line %d writes", instr,
                           links->stores.items[0]->instr);
    else if (has_property(instr, IS_ACCESS) && is_linear_instr(instr) && !seed_of(links->fusion, instr))
      add_touch(links, &links->tail, instr);
  return true;
}

static const Range *whole_range(Links *links, Touch *touch)
{
  if (!touch->whole) {
    Range *range = arena_new(links->prover->arena, Range);
    *range = widen_range(links->prover, address_range(touch->instr, 0), touch->instr, NULL);
    range->base = touch->instr->op != OP_COPY && is_early_range(links->prover, range) ? range->base : NULL;
    touch->whole = range;
  }
  return touch->whole;
}

static bool are_apart(Links *links, Touch *a, Touch *b)
{
  return whole_range(links, a)->base && show_apart(links->prover, a->whole, whole_range(links, b), a->instr);
}

/* The range of the first iteration, and how far it moves in each. */
static bool find_motion(Links *links, const Touch *touch, Range *range, Polynomial *stride)
{
  const Instr *loop = links->prover->loop;
  Polynomial high_stride = {0};
  *range = widen_range(links->prover, address_range(touch->instr, 0), touch->instr, loop);
  take_terms(&range->low, loop->blocks[0]->parameters.items[0], stride);
  take_terms(&range->high, loop->blocks[0]->parameters.items[0], &high_stride);
  return is_early_range(links->prover, range) &&
         is_early_range(links->prover, &(Range){range->base, *stride, {.count = 0}}) && are_equal(stride, &high_stride);
}

static bool ends_within_stride(Links *links, const Range *a, const Range *b, const Polynomial *stride, const Instr *at)
{
  Polynomial next = b->low;
  return add_product(&next, stride, &(Polynomial){.terms = {{.coefficient = 1}}, .count = 1}) &&
         show_at_most(links->prover, &a->high, &next, at);
}

/* If both run at all, neither range is empty, so the two conditions also make the stride positive. */
static bool are_in_step(Links *links, const Touch *a, const Touch *b)
{
  Range first, second;
  Polynomial stride = {0}, other = {0};
  return links->prover->loop->op == OP_FOR && root_of(operand_of(a->instr, 0)) == root_of(operand_of(b->instr, 0)) &&
         find_motion(links, a, &first, &stride) && find_motion(links, b, &second, &other) && stride.count &&
         are_equal(&stride, &other) && ends_within_stride(links, &first, &second, &stride, a->instr) &&
         ends_within_stride(links, &second, &first, &stride, a->instr);
}

static bool is_covered(Links *links, const Touch *load, bool may_test)
{
  Range range = address_range(load->instr, 0);
  bool allowed = links->prover->may_test;
  links->prover->may_test &= may_test;
  bool is_held = find_holder(links->prover, map_get(&links->written, load->instr), &range, load->instr);
  links->prover->may_test = allowed;
  return is_held;
}

static bool check_load(Links *links, Touch *load)
{
  const Written *written = map_get(&links->written, load->instr);
  if (is_covered(links, load, false))
    return true;
  links->fusion->is_closed = false;
  for_each (store, links->stores)
    if (!never_meet(load->instr, store->instr) &&
        !(written && find_holder(links->prover, written, whole_range(links, store), load->instr)) &&
        !are_in_step(links, load, store) && !are_apart(links, load, store))
      return is_covered(links, load, true) ||
             note_obstacle(links->fusion, "line %d may read what line %d writes in another iteration", load->instr,
                           store->instr);
  return true;
}

/* The adjoints are tested with the type of a store. */
static bool find_blank(Links *links, Touch *store, const Written *written)
{
  Fusion *fusion = links->fusion;
  const Instr *body_end = links->prover->loop->blocks[0]->last;
  const Range *holder =
      links->prover->may_test ? find_holder(links->prover, written, whole_range(links, store), body_end) : NULL;
  const Instr *typed = store->instr;
  for_each (other, links->stores)
    if (typed->op == OP_FILL && root_of(operand_of(other->instr, 0)) == root_of(operand_of(typed, 0)))
      typed = other->instr;
  if (!holder || !is_early_range(links->prover, holder) || typed->op == OP_FILL)
    return false;
  for_each (blank, fusion->blanks)
    if (blank.range.base == holder->base && are_equal(&blank.range.low, &holder->low) &&
        are_equal(&blank.range.high, &holder->high) && access_type(blank.store) == access_type(typed))
      return true;
  list_push(links->prover->arena, fusion->blanks, (Blank){*holder, typed});
  return true;
}

/* The caller's weight on what is stored belongs to the last iteration that stores there. */
static bool check_outputs(Links *links, const Written *written)
{
  TouchList outputs = {0};
  for_each (store, links->stores)
    if (store->instr->access.region == links->fusion->sweep->reversal->callers_shadow) {
      links->fusion->is_closed = false;
      if (store->is_update || are_in_step(links, store, store))
        list_push(links->prover->arena, outputs, store);
      else if (!find_blank(links, store, written))
        return note_obstacle(links->fusion, "line %d may write the same result in several iterations", store->instr,
                             NULL);
    }
  for_each (a, outputs)
    for_each (b, outputs)
      if (a_at < b_at && !(a->is_update && b->is_update) && !never_meet(a->instr, b->instr) &&
          !are_in_step(links, a, b) && !are_apart(links, a, b))
        return note_obstacle(links->fusion, "lines %d and %d may write the same result in different iterations",
                             b->instr, a->instr);
  return true;
}

static bool check_tail(Links *links, TouchList touches)
{
  for_each (later, links->tail)
    for_each (touch, touches)
      if ((later->instr->op != OP_LOAD || touch->instr->op != OP_LOAD) && !never_meet(touch->instr, later->instr) &&
          !are_apart(links, touch, later))
        return note_obstacle(links->fusion,
                             later->instr->op == OP_LOAD ? "line %d may read what line %d writes, after the loop"
                                                         : "line %d may overwrite what line %d uses, after the loop",
                             later->instr, touch->instr);
  return true;
}

bool show_unlinked(Fusion *fusion)
{
  Map empty = {.arena = fusion->prover.arena}, writes = empty;
  Links links = {fusion, &fusion->prover, .uses = empty, .written = empty};
  if (!gather_touches(&links) || !gather_tail(&links))
    return false;
  uint64_t count = links.loads.count + links.stores.count;
  if (count * (links.stores.count + links.tail.count) > MOST_PAIRS)
    return note_obstacle(fusion, "it has too many accesses to compare", NULL, NULL);
  if (!check_tail(&links, links.stores) || !check_tail(&links, links.loads))
    return false;
  for_each (store, links.stores)
    if (!store->is_update)
      map_add(&writes, store->instr);
  const Written *written = writes.count ? find_written(links.prover, &writes, &links.written) : NULL;
  fusion->is_closed = true;
  for_each (load, links.loads)
    if (!check_load(&links, load))
      return false;
  return check_outputs(&links, written);
}
