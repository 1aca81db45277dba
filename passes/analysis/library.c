#include "analysis/library.h"

#include "analysis/address.h"

#include <string.h>

static const KnownFunction known_functions[] = {
#define KNOWN(name, arguments, flags) {#name, arguments, flags},
#include "analysis/libc.def"
#undef KNOWN
};

/* Under an old-style declaration a call may pass anything. */
static bool has_expected_types(const KnownFunction *known, const Instr *call)
{
  for (unsigned i = 1; i <= strlen(known->arguments); i++) {
    char use = argument_use(known, i);
    if (strchr("nfo", use) && (i >= call->operands.count || (operand_of(call, i)->type == TY_PTR) != (use != 'n')))
      return false;
  }
  bool returns_block = (known->flags & ALLOCATES) && !strchr(known->arguments, 'o');
  return !returns_block || (call->results.count && result_of(call)->type == TY_PTR);
}

static const KnownFunction *library_callee(const Instr *call)
{
  const Function *callee = call->op == OP_CALL ? direct_callee(call) : NULL;
  if (!callee || callee->can_lift || (callee->symbol->origin && !callee->is_library))
    return NULL;
  const char *name = callee->symbol->name;
  for (const KnownFunction *known = known_functions; known < known_functions + countof(known_functions); known++)
    if (known->name[0] == name[0] && strcmp(known->name, name) == 0)
      return has_expected_types(known, call) ? known : NULL;
  return NULL;
}

static bool is_local(const Value *pointer)
{
  return defined_by(root_of(pointer), OP_SLOT) != NULL;
}

static bool only_prints(const Instr *instr)
{
  if (has_property(instr, IS_ACCESS))
    return instr->op == OP_LOAD || is_local(operand_of(instr, 0)) ||
           (instr->op == OP_STORE && is_integer(access_type(instr)) &&
            split_address(operand_of(instr, 0)).base->symbol);
  if (instr->op != OP_CALL)
    return instr->op != OP_OPAQUE;
  const Function *callee = direct_callee(instr);
  const KnownFunction *known = library_callee(instr);
  if (!known)
    return callee && callee->is_library && (callee->never_returns || strncmp(callee->symbol->name, "va_", 3) == 0);
  for_each (operand, instr->operands)
    if (strchr("wfo", argument_use(known, operand_at)) && !is_local(operand))
      return false;
  return !(known->flags & SWITCHES_CONTEXT);
}

/* Variable arguments are not followed, so a wrapper of `vfprintf` is summed up. It may also count its calls. */
static bool is_printer(const Function *function)
{
  if (!function->is_variadic || !function->body || function->blocks.count ||
      (function->result_types.count && !is_integer(function->result_types.items[0])))
    return false;
  for_each_nested (instr, function->body)
    if (!only_prints(instr))
      return false;
  return true;
}

const KnownFunction *known_callee(const Instr *call)
{
  static const KnownFunction printer = {"printer", "r", WRITES_FILE | SYNCHRONIZES | MAY_NOT_RETURN};
  const Function *callee = call->op == OP_CALL ? direct_callee(call) : NULL;
  return callee && is_printer(callee) ? &printer : library_callee(call);
}

char argument_use(const KnownFunction *known, unsigned operand)
{
  size_t letters = strlen(known->arguments);
  if (!operand)
    return '-';
  return known->arguments[operand <= letters ? operand - 1 : letters - 1];
}

Value *argument_used_as(const KnownFunction *known, const Instr *call, char use)
{
  const char *letter = strchr(known->arguments, use);
  return letter ? operand_of(call, 1 + (unsigned)(letter - known->arguments)) : NULL;
}
