/* Turn indirect calls into chains of direct ones.

   Points-to names a call's targets, and each is peeled off under a comparison. Its body joins the program and may add
   targets, so this repeats. What is then left of the call cannot run, and becomes a stop.

   Needs:  gathered procedures.
   Leaves: as unknown code, each call that may go to a function that the caller or another unit chooses. */
#include "shape/indirect.h"

#include "analysis/pointsto.h"
#include "ir/clone.h"
#include "shape/known.h"
#include "shape/shape.h"

enum { MOST_INLINING_ROUNDS = 2 };

static bool is_indirect_call(const Instr *instr)
{
  return instr->op == OP_CALL && !direct_callee(instr);
}

static InstrList indirect_calls(const Program *program)
{
  InstrList calls = {0};
  for_each (procedure, program->procedures)
    for_each_nested (instr, procedure->copy->body)
      if (is_indirect_call(instr))
        list_push(program->arena, calls, instr);
  return calls;
}

/* The call moves to the second arm, and the branch takes over its results. */
static void peel(Module *module, Instr *call, const Function *callee)
{
  Builder builder = builder_before(module, call);
  Instr *branch = build_if(&builder, build_binary(&builder, OP_EQ, operand_of(call, 0), callee->symbol->address));
  Builder arm = builder_in(&builder, branch->blocks[0]);
  Instr *direct = clone_attributes(&arm, call);
  for_each (operand, call->operands)
    add_operand(module, direct, operand_at ? operand : callee->symbol->address);
  move_instr(branch->blocks[1], branch->blocks[1]->last, call);
  branch->results = call->results;
  call->results = (ValueList){0};
  for_each (result, branch->results) {
    result->definition = branch;
    add_operand(module, branch->blocks[0]->last, describe_as(add_result(module, direct, result->type), result));
    add_operand(module, branch->blocks[1]->last, describe_as(add_result(module, call, result->type), result));
  }
}

static bool peel_targets(const PointsTo *points_to, Supplier *supplier, Map *peeled, Instr *call)
{
  bool changed = false;
  TargetList targets =
      has_known_callees(points_to, call) ? targets_of(points_to, operand_of(call, 0)) : (TargetList){0};
  for_each (target, targets) {
    Function *callee = target.object->symbol ? target.object->symbol->function : NULL;
    Map *done = map_entry(peeled, call, sizeof *done);
    done->arena = peeled->arena;
    if (callee && can_call(call, callee) && map_add(done, callee)) {
      supplier->supply(supplier, callee);
      peel(points_to->program->module, call, callee);
      changed = true;
    }
  }
  return changed;
}

static void replace_by_stop(Module *module, Instr *call)
{
  Builder builder = builder_before(module, call);
  build_op(&builder, OP_STOP_IF, const_bool(module, true),
           new_string(module, "a derivative calls through a pointer to a function that it was not built for; "
                              "add that to 'targets', or call it by name"));
  for_each (result, call->results)
    replace_value(result, const_int(module, result->type, 0));
  remove_instr(call);
}

/* Returns whether any call was resolved. */
static bool resolve_calls(Program *program, Supplier *supplier)
{
  Map peeled = {.arena = program->arena};
  InstrList calls = indirect_calls(program);
  const PointsTo *points_to = NULL;
  for (bool changed = calls.count; changed; calls = indirect_calls(program)) {
    time_instructions(program);
    points_to = find_callees(program);
    changed = false;
    for_each (call, calls)
      changed |= peel_targets(points_to, supplier, &peeled, call);
    for_each (procedure, program->procedures)
      replace_known_calls(procedure->copy);
    gather_callees(program);
  }
  bool is_any_resolved = false;
  for_each (call, calls)
    if (has_known_callees(points_to, call)) {
      replace_by_stop(program->module, call);
      is_any_resolved = true;
    }
  for_each (procedure, program->procedures)
    resolve_all(procedure->copy->body);
  return is_any_resolved;
}

void resolve_indirect_calls(Program *program, Supplier *supplier)
{
  for (unsigned round = 0; resolve_calls(program, supplier) && round < MOST_INLINING_ROUNDS; round++) {
    for_each (procedure, program->procedures) {
      inline_calls(procedure->copy);
      tidy(procedure->copy);
      replace_known_calls(procedure->copy);
    }
    gather_callees(program);
  }
}
