/* Make linearized code into code that only runs: it keeps its shadow pointers, and loses its tangents.

   Needs:  the callees as they were linearized.
   Leaves: no checkpointed loop, since nothing here is reversed. */
#include "checkpoint/reruns.h"

#include "ir/clone.h"
#include "runtime/entry_points.h"

static void copy_callees_of(Reversal *reversal, const Block *block)
{
  for_each_nested (instr, block) {
    Function *callee = called_function(instr);
    if (!callee || !map_get(&reversal->callees, callee) || map_get(&reversal->linearized, callee))
      continue;
    callee->is_repeated = true;
    map_put(&reversal->linearized, callee, clone_function(callee, "linearized"));
    copy_callees_of(reversal, callee->body);
  }
}

void copy_repeated_callees(Reversal *reversal, Function *forward)
{
  for_each_nested (instr, forward->body)
    if (instr->checkpoints)
      copy_callees_of(reversal, instr->blocks[0]);
}

Function *new_repeated(Reversal *reversal, const Function *model, const char *suffix, bool is_light)
{
  Function *function = new_variant(model, suffix);
  function->is_repeated = true;
  function->is_light = is_light;
  function->body = new_block(model->module, NULL);
  list_push(reversal->arena, reversal->repeated, function);
  return function;
}

static Function *stripped_callee(Rerunner *rerunner, const Function *linearized)
{
  Function *copy = map_get(&rerunner->callees, linearized);
  if (copy)
    return copy;
  Module *module = linearized->module;
  copy = new_repeated(rerunner->reversal, linearized, rerunner->later ? "tracked" : "rerun", rerunner->is_light);
  map_put(&rerunner->callees, linearized, copy);
  Map values = {.arena = rerunner->reversal->arena};
  for_each (parameter, linearized->body->parameters)
    map_put(&values, parameter, describe_as(add_parameter(module, copy->body, parameter->type), parameter));
  Builder builder = {module, copy->body, .location = copy->location};
  for_each_instr (instr, linearized->body)
    clone_instr(&builder, &values, instr);
  Value *tracker = rerunner->later ? add_parameter(module, copy->body, TY_PTR) : NULL;
  set_signature(copy, linearized->result_types);
  strip_step(rerunner, copy->body, tracker);
  return copy;
}

void strip_step(Rerunner *rerunner, Block *step, Value *tracker)
{
  Module *module = rerunner->reversal->regions->module;
  remove_tangents(module, step);
  for_each (parameter, step->parameters)
    parameter->is_linear = false;
  InstrList imports = {0};
  for_each_nested (instr, step) {
    instr->checkpoints = 0;
    if (rules_behind(instr)) {
      list_push(rerunner->reversal->arena, imports, instr);
      continue;
    }
    const Function *linearized =
        instr->op == OP_CALL ? map_get(&rerunner->reversal->linearized, direct_callee(instr)) : NULL;
    if (!linearized)
      continue;
    instr->operands.items[0] = stripped_callee(rerunner, linearized)->symbol->address;
    if (tracker)
      add_operand(module, instr, tracker);
  }
  for_each (call, imports)
    rerun_import(module, call);
  resolve_all(step);
  if (tracker)
    add_notes(module, rerunner->reversal->arena, step, rerunner->later, tracker);
}
