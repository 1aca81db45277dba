/* Which calls may jump back to a `setjmp` or its kin. Unknown code can only if it can get at the buffer. */
#include "analysis/address.h"
#include "analysis/library.h"
#include "host.h"
#include "jumps/jumps.h"

#include <string.h>

bool switches_context(const Instr *instr)
{
  return known_callee(instr) && (known_callee(instr)->flags & SWITCHES_CONTEXT);
}

bool has_name_part(const Instr *instr, const char *part)
{
  return instr->op == OP_CALL && direct_callee(instr) && strstr(direct_callee(instr)->symbol->name, part);
}

static bool is_library_jump(const Instr *instr, const char *part)
{
  return has_name_part(instr, part) && direct_callee(instr)->is_library && instr->operands.count > 1;
}

static const Block *lifted_body(Function *function)
{
  function->module->host->lift(function);
  return function->body;
}

/* Whether a function lets a pointer go anywhere but to `setjmp`, `longjmp` and callees that do the same. */
static bool escapes(Map *seen, const Function *function, const Value *pointer)
{
  InstrList instrs = all_instrs(seen->arena, function);
  for_each (instr, instrs)
    for_each (operand, instr->operands) {
      if (root_of(operand) != pointer || instr->op == OP_OFFSET || instr->op == OP_MEMBER ||
          (instr->op == OP_STORE && !operand_at) || is_library_jump(instr, "setjmp") ||
          is_library_jump(instr, "longjmp"))
        continue;
      Function *callee = called_function(instr);
      if (!callee || !lifted_body(callee) || !call_matches(instr, callee))
        return true;
      const Value *parameter = callee->body->parameters.items[operand_at - 1];
      if (map_add(seen, parameter) && escapes(seen, callee, parameter))
        return true;
    }
  return false;
}

static bool is_exposed(Arena *arena, const Function *function, const Value *buffer)
{
  Map seen = {.arena = arena};
  const Symbol *symbol = buffer->symbol;
  if (!symbol)
    return escapes(&seen, function, buffer);
  if (symbol->is_public || symbol->is_in_initializer)
    return true;
  for_each (user, symbol->users)
    if ((user != function && user->may_run_for_others) || !lifted_body(user) || escapes(&seen, user, buffer))
      return true;
  return false;
}

/* The static or the local that a call's buffer is in, or null. */
static Value *buffer_of(const Instr *call)
{
  Value *root = root_of(operand_of(call, 1));
  return root->symbol || defined_by(root, OP_SLOT) ? root : NULL;
}

JumpSearch begin_jump_search(Arena *arena, const Function *function, InstrList landings)
{
  JumpSearch search = {.harmless.arena = arena};
  for_each (landing, landings) {
    Value *buffer = is_library_jump(landing, "setjmp") && !landing->is_switch ? buffer_of(landing) : NULL;
    list_push(arena, search.buffers, buffer);
    search.is_exposed |= !buffer || is_exposed(arena, function, buffer);
    search.forks |= has_name_part(landing, "vfork");
  }
  return search;
}

/* Where a buffer is exposed, what any other holds may be a copy of it, or may lead to code that uses it. */
static bool may_land(const JumpSearch *search, const Instr *jump)
{
  const Value *target = buffer_of(jump);
  for_each (buffer, search->buffers)
    if (buffer == target)
      return true;
  return !target || search->is_exposed;
}

static bool may_jump(JumpSearch *search, const Instr *instr)
{
  /* A call with the wrong type is opaque. */
  if (instr->op != OP_CALL)
    return instr->op == OP_OPAQUE && instr->operands.count && operand_of(instr, 0)->symbol &&
           operand_of(instr, 0)->symbol->function;
  Function *callee = direct_callee(instr);
  if (!callee || known_callee(instr))
    return callee ? switches_context(instr) : search->is_exposed;
  if (is_library_jump(instr, "longjmp"))
    return may_land(search, instr);
  if (callee->returns_twice || callee->is_leaf || callee->is_const || callee->is_pure ||
      !map_add(&search->harmless, callee))
    return false;
  if (!lifted_body(callee))
    return search->is_exposed || callee->is_derivative;
  InstrList instrs = all_instrs(search->harmless.arena, callee);
  for_each (inner, instrs)
    if (may_jump(search, inner))
      return true;
  return false;
}

bool may_jump_back(JumpSearch *search, const Instr *instr)
{
  /* The child of `vfork` gives control back by ending. */
  if (search->forks && instr->op == OP_CALL && direct_callee(instr) && direct_callee(instr)->never_returns)
    return true;
  if (!may_jump(search, instr))
    return false;
  search->harmless = (Map){.arena = search->harmless.arena};
  return true;
}
