/* Move the general copies of loops into functions of their own, on which GCC spends little time.

   They run only for a null shadow or for arrays that overlap, and would otherwise take a third of the compile time.
   A copy gets the values that it uses as arguments, and returns what it yields. One stays where it is if it has stack
   memory of its own, or calls anything but math and the tape's routines.

   Needs:  finished nested form.
   Leaves: calls of functions that are marked as light. */
#include "ir/clone.h"
#include "loops/loops.h"
#include "runtime/own_contracts.h"
#include "runtime/runtime.h"

/* A shorter one costs less in place than as a function. */
enum { FEWEST_INSTRS = 40, MOST_ARGUMENTS = 120 };

static bool may_leave_function(const Instr *instr)
{
  Routine routine = routine_of(called_function(instr));
  if (instr->op == OP_CALL)
    return routine == RT_RESERVE || routine == RT_REWIND || routine == RT_STOP;
  return instr->op != OP_OPAQUE && (instr->op < OP_SLOT || instr->op > OP_STACK_RESTORE);
}

static bool is_general_copy(const Block *arm)
{
  bool has_loop = false;
  for_each_nested (instr, arm) {
    if (!may_leave_function(instr))
      return false;
    has_loop |= is_loop(instr);
  }
  return has_loop && arm->last->op == OP_YIELD && count_instrs(arm) >= FEWEST_INSTRS;
}

static ValueList values_from_outside(Arena *arena, const Instr *branch)
{
  ValueList values = {0};
  Map seen = {.arena = arena};
  for_each_nested (instr, branch->blocks[0])
    for_each (operand, instr->operands)
      if (defining_block(operand) && map_add(&seen, operand) && !is_within(defining_block(operand), branch))
        list_push(arena, values, operand);
  return values;
}

static void outline(const Function *whole, Arena *arena, Block *arm, ValueList arguments)
{
  Module *module = whole->module;
  Function *general = new_variant(whole, "general");
  general->is_light = general->is_cold = true;
  general->body = new_block(module, NULL);
  Map parameters = {.arena = arena};
  for_each (argument, arguments)
    map_put(&parameters, argument, add_parameter(module, general->body, argument->type));
  Builder builder = builder_before(module, arm->last), inside = builder_in(&builder, general->body);
  Instr *leave = build_instr(&inside, OP_RETURN, 0, NULL), *yield = arm->last;
  splice_block(arm, leave);
  TypeList results = {0};
  for_each (yielded, yield->operands)
    if (defining_block(yielded)) {
      add_operand(module, leave, yielded);
      list_push(&module->arena, results, yielded->type);
    }
  for_each_nested (instr, general->body)
    for_each (operand, instr->operands)
      instr->operands.items[operand_at] = mapped_value(&parameters, operand);
  set_signature(general, results);
  add_borrowing_contract(general);
  Value **result = build_call(&builder, general, arguments.count, arguments.items)->results.items;
  for_each (yielded, yield->operands)
    if (defining_block(yielded))
      yield->operands.items[yielded_at] = *result++;
}

static void outline_in_block(const Function *function, const Block *block)
{
  for_each_instr (instr, block) {
    if (instr->is_unlikely && is_general_copy(instr->blocks[0])) {
      Arena scratch = {0};
      ValueList arguments = values_from_outside(&scratch, instr);
      if (arguments.count + instr->results.count <= MOST_ARGUMENTS)
        outline(function, &scratch, instr->blocks[0], arguments);
      arena_free(&scratch);
    }
    for_each_owned_block (inner, instr)
      outline_in_block(function, inner);
  }
}

void outline_general_copies(Function *function)
{
  outline_in_block(function, function->body);
}
