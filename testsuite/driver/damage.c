/* Breaks a function in ways that the verifier must notice. */
#include "driver.h"

void damage_unlink(Function *function)
{
  function->body->first->next->previous = NULL;
}

void damage_remove(Function *function)
{
  remove_instr(function->body->first);
}

void damage_replace(Function *function)
{
  replace_value(result_of(function->body->first), operand_of(function->body->first, 0));
}

void damage_share_result(Function *function)
{
  function->body->first->next->results = function->body->first->results;
}

void damage_mark_constant(Function *function)
{
  list_last(function->body->first->operands)->is_linear = true;
}

void damage_disown(Function *function)
{
  function->body->first->blocks[0]->owner = NULL;
}

void damage_drop_target(Function *function)
{
  function->blocks.count--;
}

void damage_signature(Function *function)
{
  function->parameter_types.count--;
}
