#include "diagnose/bounds.h"

#include "host.h"

enum { MOST_BLOCKS = 100000, DEEPEST_NESTING = 10000, DEEPEST_LOOP = 200 };

static bool nests_too_deeply(const Block *block, unsigned depth, unsigned loops)
{
  if (depth > DEEPEST_NESTING || loops > DEEPEST_LOOP)
    return true;
  for_each_instr (instr, block)
    for_each_owned_block (inner, instr)
      if (nests_too_deeply(inner, depth + 1, loops + is_loop(instr)))
        return true;
  return false;
}

bool refuse_if_too_large(const Function *function)
{
  Arena *arena = &function->module->arena;
  const char *excess = NULL;
  if (function->blocks.count > MOST_BLOCKS)
    excess = arena_printf(arena, "it has more than %d basic blocks", MOST_BLOCKS);
  else if (!function->blocks.count && nests_too_deeply(function->body, 0, 0))
    excess = arena_printf(arena, "it nests more than %d branches or %d loops", DEEPEST_NESTING, DEEPEST_LOOP);
  if (!excess)
    return false;
  const char *name = function->symbol->name;
  const char *texts[] = {
      arena_printf(arena, "function '%s' is not differentiable", name), "when differentiating this function definition",
      arena_printf(arena, "cannot differentiate through '%s': %s; split it into smaller functions", name, excess)};
  Diagnostic refusal = {0};
  for (unsigned i = 0; i < countof(texts); i++)
    list_push(arena, refusal.remarks, (Remark){function->location, texts[i]});
  function->module->host->report(&refusal);
  return true;
}
