#include "analysis/library.h"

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

const KnownFunction *known_callee(const Instr *call)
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
