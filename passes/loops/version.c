/* Take the tests for null shadows out of loops.

   Each loop whose shadow accesses have guards that it does not change gets a copy in which all of them hold. Only
   that copy is searched for more, so the code grows by one copy for each level at most.

   Needs:  linearized nested form, with invariants hoisted.
   Leaves: true guards, for the simplifier. */
#include "ir/clone.h"
#include "loops/loops.h"

/* A longer loop would not be vectorized, and a copy would double its compile time. Those inside it are still copied. */
enum { LONGEST_COPIED = 5000 };

static void add_guards(Map *assumed, ValueList *guards, Value *guard, const Instr *loop)
{
  if (defined_by(guard, OP_AND)) {
    for_each (part, guard->definition->operands)
      add_guards(assumed, guards, part, loop);
  } else if (defining_block(guard) && !is_within(defining_block(guard), loop) && !map_get(assumed, guard)) {
    map_put(assumed, guard, guard);
    list_push(assumed->arena, *guards, guard);
  }
}

Instr *version_loop(Module *module, Instr *loop, Value *condition, Map *values)
{
  Builder builder = builder_before(module, loop);
  Instr *branch = build_if(&builder, build_unary(&builder, OP_NOT, condition));
  branch->is_unlikely = true;
  Builder slow_arm = builder_in(&builder, branch->blocks[0]), fast_arm = builder_in(&builder, branch->blocks[1]);
  Instr *fast = clone_instr(&fast_arm, values, loop);
  const Instr *slow = clone_instr(&slow_arm, &(Map){.arena = values->arena}, loop);
  for_each (result, loop->results) {
    Value *merged = add_if_result(module, branch, slow->results.items[result_at], fast->results.items[result_at]);
    replace_value(result, describe_as(merged, result));
  }
  remove_instr(loop);
  return fast;
}

/* Returns the copy, or null if none is needed. */
static Instr *assume_shadows(Module *module, Instr *loop)
{
  Arena scratch = {0};
  Map values = {.arena = &scratch};
  ValueList guards = {0};
  for_each_nested (instr, loop->blocks[0])
    if (instr->op == OP_LOAD || instr->op == OP_STORE)
      add_guards(&values, &guards, resolve(*guard_of(instr)), loop);
  Builder builder = builder_before(module, loop);
  Value *all = const_bool(module, true);
  /* A hoisted load's guard also says that an inner loop runs. That is assumed too, but is not worth a copy alone. */
  bool tests_shadow = false;
  for_each (guard, guards) {
    tests_shadow |= !defined_by(guard, OP_LT);
    all = build_binary(&builder, OP_AND, guard, all);
    map_put(&values, guard, const_bool(module, true));
  }
  Instr *fast = tests_shadow ? version_loop(module, loop, all, &values) : NULL;
  arena_free(&scratch);
  return fast;
}

static bool version_in_block(Module *module, Block *block)
{
  bool changed = false;
  for_each_instr (instr, block) {
    Instr *fast =
        is_loop(instr) && count_instrs(instr->blocks[0]) <= LONGEST_COPIED ? assume_shadows(module, instr) : NULL;
    changed |= fast != NULL;
    for_each_owned_block (inner, fast ? fast : instr)
      changed |= version_in_block(module, inner);
  }
  return changed;
}

bool version_on_shadows(Function *function)
{
  bool changed = version_in_block(function->module, function->body);
  resolve_all(function->body);
  return changed;
}
