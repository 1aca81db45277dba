/* Prints the states at the start of each segment, and a helper's outcomes, for whoever works on the checker. */
#include "ownership/walk.h"

#include <inttypes.h>

static void print_range(FILE *file, Range range)
{
  fprintf(file, is_single(range) ? "%" PRId64 : range.low == INT64_MIN ? "" : "%" PRId64, range.low);
  if (!is_single(range))
    fprintf(file, range.high == INT64_MAX ? ".." : "..%" PRId64, range.high);
  if (has_hole(range))
    fprintf(file, " but %" PRId64, range.hole);
}

static void print_term(FILE *file, const State *state, Id id)
{
  static const char *const names[] = {"free", "indexed", "reloaded", "property", "query"};
  const Term *term = &state->terms[id];
  const Object *object = &term->object;
  fprintf(file, " t%u=[", id);
  print_range(file, term->range);
  if (is_defined(term))
    fprintf(file, " %s(t%u, t%u)", term->op < OP_COUNT ? op_table[term->op].text : names[term->op - TERM_FREE],
            term->left, term->right);
  if (is_followed(term))
    fprintf(file, " '%s' %+d spare %d", object->name ? object->name : "", object->count, object->spare);
  if (object->keeper)
    fprintf(file, " in t%u", object->keeper);
  fprintf(file, "%s%s%s%s%s%s]", object->is_dead ? " dead" : "", object->is_kept ? " kept" : "",
          term->is_slot ? " slot" : "", term->is_exposed ? " exposed" : "", term->is_escaped ? " escaped" : "",
          term->is_forgotten ? " forgotten" : "");
}

static void print_states(FILE *file, StateList states)
{
  for_each (state, states) {
    fputs("   ", file);
    for (unsigned i = 0; i < state->root_count; i++)
      fprintf(file, " t%u", state->roots[i]);
    fputs(" |", file);
    for_each_term (id, state)
      print_term(file, state, id);
    for_each_cell (cell, state)
      fprintf(file, " *(t%u%+" PRId64 ")=t%u%s%s", cell->base, cell->offset, cell->value,
              cell->is_written ? " written" : "", cell->is_stale ? " stale" : "");
    fprintf(file, " | %u suspected\n", state->suspicion_count);
  }
}

void dump_walk(const Walk *walk, FILE *file)
{
  fprintf(file, "function '%s'\n", walk->subject->function->symbol->name);
  for_each (segment, walk->plan.segments) {
    fprintf(file, "  line %d, %u states of",
            walk->unit->module->host->locate(segment->steps.items[0].instr->location).line, segment->states.count);
    for_each (value, segment->live)
      fprintf(file, " %s", value->name ? value->name : "_");
    fputc('\n', file);
    print_states(file, segment->states);
  }
  fputs("  outcomes\n", file);
  print_states(file, walk->outcomes);
}
