#include "sweep/dump.h"

#include "host.h"
#include "ir/mathlib.h"
#include "remark.h"

#include <string.h>

static const char *describe_kept(Arena *arena, const Value *value)
{
  const Instr *instr = value->definition;
  if (value->name)
    return arena_printf(arena, "'%s'", value->name);
  if (instr && instr->op == OP_MATH)
    return arena_printf(arena, "the result of '%s'", instr->math->name);
  if (value->type == TY_BOOL)
    return "a condition";
  if (value->type == TY_PTR)
    return "an address";
  return instr && instr->op == OP_LOAD ? "a loaded value"
         : is_float(value->type)       ? "an intermediate value"
                                       : "an integer";
}

/* Copies of a loop keep the same values, which are told once. */
static bool is_new_line(Map *lines, const char *line)
{
  uintptr_t hash = 0;
  for (const char *letter = line; *letter; letter++)
    hash = hash * 1000003 + (unsigned char)*letter;
  return map_add(lines, (const void *)(hash | 1)); /* NOLINT(performance-no-int-to-ptr): a key */
}

static void describe_value(Sweep *sweep, const Value *value)
{
  const Host *host = sweep->forward->module->host;
  const Instr *loop = enclosing_loop(defining_block(value));
  if (sweep->is_unlikely || is_unlikely_block(defining_block(value)) ||
      (!loop && (!sweep->has_record || is_at_hand(sweep, value))))
    return;
  Location location = value->definition ? value->definition->location : 0;
  const char *when =
      loop ? arena_printf(sweep->arena, "iteration of the loop at line %d", host->locate(loop->location).line) : "call";
  note_on_tape(sweep,
               location ? location
               : loop   ? loop->location
                        : sweep->forward->location,
               arena_printf(sweep->arena, "%s, %u bytes for each %s: %s", describe_kept(sweep->arena, value),
                            type_size(value->type), when, reason_for_keeping(sweep, value)));
}

void note_on_tape(Sweep *sweep, Location location, const char *text)
{
  const Host *host = sweep->forward->module->host;
  if (!host->tape_dump)
    return;
  SourcePoint point = host->locate(location);
  list_push(sweep->arena, sweep->reversal->notes,
            arena_printf(sweep->arena, "%s:%d:%d: %s", point.file, point.line, point.column, text));
}

const char *with_lines(const Sweep *sweep, const char *text, const Instr *loop, const Instr *first, const Instr *second)
{
  for (const char *mark; first && (mark = strstr(text, "%d")); first = second, second = NULL) {
    int line = sweep->forward->module->host->locate(first->location ? first->location : loop->location).line;
    text = arena_printf(sweep->arena, "%.*s%d%s", (int)(mark - text), text, line, mark + 2);
  }
  return text;
}

void tell_obstacle(Sweep *sweep, const Instr *loop, const char *cost, const char *obstacle)
{
  remark_missed(sweep->forward->module, loop->location, "%s: %s", cost, obstacle);
  note_on_tape(sweep, loop->location, arena_printf(sweep->arena, "%s: %s", cost, obstacle));
}

void describe_tape(Sweep *sweep)
{
  if (!sweep->forward->module->host->tape_dump)
    return;
  for_each (value, sweep->kept)
    describe_value(sweep, value);
  for_each (copy, sweep->snapshots)
    note_on_tape(sweep, copy->location,
                 arena_printf(sweep->arena,
                              "a copy of the part of %s that this loop reads, each time it starts: its memory may be "
                              "overwritten later",
                              copy->text ? arena_printf(sweep->arena, "'%s'", copy->text) : "an array"));
}

void dump_tape(Sweep *sweep)
{
  FILE *out = sweep->forward->module->host->tape_dump;
  if (!out)
    return;
  Map lines = {.arena = sweep->arena};
  fprintf(out, "tape of '%s'\n", sweep->forward->model->symbol->name);
  for_each (line, sweep->reversal->notes)
    if (is_new_line(&lines, line))
      fprintf(out, "  %s\n", line);
  if (!lines.count)
    fputs("  nothing is stored\n", out);
  sweep->reversal->notes.count = 0;
}
