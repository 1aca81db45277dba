/* Find the loops that are checkpointed. The plugin puts one marker before such a loop, and one at the start of its
   body. A checkpointed function becomes a loop of one step.

   Needs:  nested form, with nothing inlined.
   Leaves: no marker. */
#include "checkpoint/checkpoint.h"

#include <string.h>

static void wrap_in_loop(Function *function)
{
  Module *module = function->module;
  Instr *leave = function->body->last;
  Builder builder = builder_before(module, leave);
  builder.location = function->location;
  Instr *loop = build_for(&builder, build_i64(&builder, 1));
  loop->checkpoints = 1;
  while (function->body->first != loop)
    move_instr(loop->blocks[0], loop->blocks[0]->last, function->body->first);
  for_each (returned, leave->operands) {
    Carried result = add_carried(module, loop, const_int(module, returned->type, 0));
    *result.next = returned;
    result.current->pointee = result.last->pointee = returned->pointee;
    leave->operands.items[returned_at] = result.last;
  }
}

void mark_checkpoints(Function *function)
{
  const Instr *around = NULL;
  for_each_nested (instr, function->body) {
    const Function *callee = called_function(instr);
    int64_t count;
    if (!callee || strcmp(callee->symbol->name, CHECKPOINT_MARKER) != 0 || !const_get_int(operand_of(instr, 1), &count))
      continue;
    Instr *loop = enclosing_loop(instr->parent);
    /* A loop that never repeats is none. */
    if (!count)
      around = loop;
    else if (loop && loop != around) {
      loop->checkpoints = (unsigned)count;
      loop->location = instr->location;
    }
    remove_instr(instr);
  }
  if (function->is_checkpointed && function->body->last->op == OP_RETURN)
    wrap_in_loop(function);
}

void unmark_checkpoints(const Program *program)
{
  for_each (procedure, program->procedures)
    for_each_nested (instr, procedure->copy->body)
      instr->checkpoints = 0;
}
