/* Drop the clearing of a shadow that is overwritten next, and the store that then puts its old value back.

   The reverse of `m += x` reads m's adjoint, clears it, and adds it to the zero again. Left so, a loop over forces or
   matrix entries waits for those stores, and nothing else in it can be seen to be a sum or an invariant.

   A store is dead if the same address is stored to again before anything that may read it. A store is idle if it
   writes what was loaded from its address, with nothing in between that may write there. Adding zero to an adjoint
   changes at most the sign of a zero.

   Needs:  finished nested form, with regions.
   Leaves: dead additions, and loads to hoist. */
#include "analysis/address.h"
#include "analysis/effects.h"
#include "loops/loops.h"
#include "loops/sums.h"

enum { LONGEST_SEARCH = 100 };

static bool is_plain_access(const Instr *instr)
{
  return (instr->op == OP_LOAD || instr->op == OP_STORE) && !instr->access.is_volatile;
}

static bool is_same_place(const Instr *a, const Instr *b)
{
  return operand_of(a, 0) == operand_of(b, 0) && access_type(a) == access_type(b) && *guard_of(a) == *guard_of(b);
}

/* The last access before `store` to the same place, if it has the operation `op` and none of the other kind comes
   between that may overlap it. */
static Instr *find_earlier(const Instr *store, Op op)
{
  Instr *instr = store->previous;
  for (unsigned steps = 0; instr && steps < LONGEST_SEARCH; instr = instr->previous, steps++) {
    if (has_property(instr, IS_PURE))
      continue;
    if (!is_plain_access(instr))
      return NULL;
    if (instr->op == op && is_same_place(instr, store))
      return instr;
    if (instr->op != op && may_overlap(instr, store))
      return NULL;
  }
  return NULL;
}

static bool clean_store(const Function *function, Instr *store)
{
  Value *old = operand_of(store, 1), *value = store->operands.items[1] = stored_value(function, store);
  Instr *dead = find_earlier(store, OP_STORE);
  if (dead)
    remove_instr(dead);
  bool is_idle = defined_by(value, OP_LOAD) && find_earlier(store, OP_LOAD) == value->definition;
  if (is_idle)
    remove_instr(store);
  return value != old || dead || is_idle;
}

bool drop_idle_stores(Function *function)
{
  bool changed = false;
  for_each_nested (instr, function->body)
    if (instr->op == OP_STORE && is_plain_access(instr) && is_in_shadow(function, instr))
      changed |= clean_store(function, instr);
  return changed;
}
