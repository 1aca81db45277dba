/* Replace a load by the value that was last loaded from, or stored to, its address.

   Each repeated load of a tangent would otherwise become one more accumulation into memory.

   Needs:  nested form, simplified. Only accesses with regions are touched, so that what the user's code stores and
           reads back is there for the refusals to see.
   Leaves: dead addresses, for the simplifier. */
#include "analysis/address.h"
#include "analysis/effects.h"
#include "ir/build.h"
#include "shape/shape.h"

enum { WINDOW = 48 };

/* The latest loads and stores whose memory is as they left it. */
typedef struct Window {
  Instr *accesses[WINDOW];
  unsigned count;
} Window;

static Value *value_moved(const Instr *access)
{
  return access->op == OP_LOAD ? result_of(access) : resolve(operand_of(access, 1));
}

static void forget(Window *window, unsigned index)
{
  for (window->count--; index < window->count; index++)
    window->accesses[index] = window->accesses[index + 1];
}

static void remember(Window *window, Instr *access)
{
  if (window->count == WINDOW)
    forget(window, 0);
  window->accesses[window->count++] = access;
}

static void forget_overwritten(Window *window, const Instr *instr)
{
  Arena scratch = {0};
  WriteSet writes = {0};
  bool is_plain_store = instr->op == OP_STORE && !instr->access.is_volatile;
  if (!is_plain_store && window->count)
    add_nested_writes(&scratch, &writes, instr);
  for (unsigned i = window->count; i-- > 0;)
    if (is_plain_store ? may_overlap(instr, window->accesses[i]) : may_overwrite(&writes, window->accesses[i]))
      forget(window, i);
  arena_free(&scratch);
}

static Value *known_value(Module *module, const Window *window, const Instr *load)
{
  Value *guard = *guard_of(load);
  for (unsigned i = window->count; i-- > 0;) {
    const Instr *earlier = window->accesses[i];
    Value *value = value_moved(earlier);
    if (operand_of(earlier, 0) != operand_of(load, 0) || value->type != result_of(load)->type ||
        *guard_of(earlier) != guard || (earlier->is_linear || value->is_linear) != result_of(load)->is_linear)
      continue;
    if (earlier->op == OP_LOAD || guard->constant)
      return value;
    Builder builder = builder_before(module, (Instr *)load);
    value = build_select(&builder, guard, value, const_int(module, value->type, 0));
    value->is_linear = result_of(load)->is_linear;
    return value;
  }
  return NULL;
}

static bool holds(const Window *window, const Instr *access)
{
  for (unsigned i = 0; i < window->count; i++)
    if (window->accesses[i] == access)
      return true;
  return false;
}

static bool forward_in_block(Module *module, Block *block, Window *window);

/* What a block loads is out of scope after it, and what it overwrites stays forgotten. */
static bool forward_in_owned(Module *module, const Instr *owner, Window *window)
{
  bool changed = false;
  if (is_loop(owner))
    forget_overwritten(window, owner);
  Window before = *window;
  for_each_owned_block (block, owner) {
    Window inside = before;
    changed |= forward_in_block(module, block, &inside);
    for (unsigned i = window->count; i-- > 0;)
      if (!holds(&inside, window->accesses[i]))
        forget(window, i);
  }
  return changed;
}

static bool forward_in_block(Module *module, Block *block, Window *window)
{
  bool changed = false;
  for_each_instr (instr, block) {
    resolve_operands(instr);
    bool is_plain =
        (instr->op == OP_LOAD || instr->op == OP_STORE) && instr->access.region && !instr->access.is_volatile;
    Value *known = is_plain && instr->op == OP_LOAD ? known_value(module, window, instr) : NULL;
    if (known) {
      replace_value(result_of(instr), known);
      remove_instr(instr);
      changed = true;
      continue;
    }
    if (has_property(instr, OWNS_BLOCKS))
      changed |= forward_in_owned(module, instr, window);
    else if (has_property(instr, HAS_EFFECT) || instr->access.is_volatile)
      forget_overwritten(window, instr);
    if (is_plain)
      remember(window, instr);
  }
  return changed;
}

bool forward_memory(Function *function)
{
  return forward_in_block(function->module, function->body, &(Window){0});
}
