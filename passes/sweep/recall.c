/* Keep or recompute: one minimum cut decides for all the forward values that the reverse sweep names.

   Each value is two vertices, "recomputed" and "needed", true on the sink's side. The arc between them costs keeping
   it, the arc from the source costs recomputing it, and uncuttable arcs say that recomputing needs the operands. Both
   costs grow with loop depth. No branch or index is derived again from floats: GCC may fuse a multiply-add in one
   sweep and not in the other.

   Needs:  a transposed sweep, with its reloadable loads.
   Leaves: the list of kept values. */
#include "sweep/mincut.h"
#include "sweep/sweep.h"

enum { ITERATIONS_PER_LOOP = 8, DEEPEST_COUNTED = 10, COST_OF_KEEPING = 8, COST_PER_BYTE = 3, LONGEST_CHAIN = 24 };

/* Null if it can be recomputed. */
static const char *why_not_recomputed(const Sweep *sweep, const Value *value)
{
  const Instr *instr = value->definition;
  if (!instr)
    return value->parameter_of->owner ? "it is carried from one iteration to the next" : "it is a parameter";
  if (map_get(&sweep->undone, value))
    return "the store here is undone, so that loads can be repeated";
  if (instr->op == OP_LOAD)
    return map_get(&sweep->reloadable, instr) ? NULL : "its memory may be overwritten or gone later";
  if (instr->op == OP_MATH)
    return "a math call is never made twice";
  if (has_property(instr, OWNS_BLOCKS))
    return instr->op == OP_IF ? "it comes out of a branch" : "it comes out of a loop";
  if (!has_property(instr, IS_PURE))
    return instr->op == OP_CALL ? "it comes out of a call" : "it cannot be made again";
  if (is_float(operand_of(instr, 0)->type) && !is_float(value->type))
    return "a decision on floating-point values is never made twice";
  return map_number(&sweep->chain_lengths, value) == LONGEST_CHAIN ? "it ends a long chain of arithmetic" : NULL;
}

const char *reason_for_keeping(const Sweep *sweep, const Value *value)
{
  const char *reason = why_not_recomputed(sweep, value);
  return reason ? reason : "that is cheaper than keeping what it is computed from";
}

static int64_t cost_of_computing(const Instr *instr)
{
  bool is_real = is_float(result_of(instr)->type);
  if (instr->op == OP_DIV || instr->op == OP_REM)
    return is_real || operand_of(instr, 1)->constant ? 12 : 30;
  return instr->op == OP_LOAD ? 3 : is_real ? 2 : 1;
}

static int64_t frequency(const Block *block)
{
  int64_t times = 1;
  unsigned depth = 0;
  for (const Instr *loop = enclosing_loop(block); loop && depth++ < DEEPEST_COUNTED;
       loop = enclosing_loop(loop->parent))
    times *= ITERATIONS_PER_LOOP;
  return times;
}

typedef struct Problem {
  Sweep *sweep;
  Network network;
  Map vertices; /* "recomputed"; "needed" is the next */
  ValueList values;
} Problem;

/* Makes `vertex` being true need the value, unless that is at hand anyway. */
static void require(Problem *problem, Value *value, unsigned vertex)
{
  const Sweep *sweep = problem->sweep;
  if (!is_forward_value(sweep, value) || is_for_index(value))
    return;
  if (!map_number(&problem->vertices, value)) {
    map_put_number(&problem->vertices, value, add_vertex(&problem->network));
    add_vertex(&problem->network);
    list_push(sweep->arena, problem->values, value);
  }
  add_arc(&problem->network, map_number(&problem->vertices, value) + 1, vertex, UNCUTTABLE);
}

static void add_costs(Problem *problem, const Value *value)
{
  unsigned recomputed = map_number(&problem->vertices, value);
  int64_t times = frequency(defining_block(value));
  bool is_free = (!problem->sweep->has_record && times == 1) || is_at_hand(problem->sweep, value);
  bool can_recompute = !is_free && !why_not_recomputed(problem->sweep, value);
  add_arc(&problem->network, SOURCE, recomputed,
          can_recompute ? times * cost_of_computing(value->definition) : UNCUTTABLE);
  add_arc(&problem->network, recomputed, recomputed + 1,
          is_free ? 0 : times * (COST_OF_KEEPING + COST_PER_BYTE * type_size(value->type)));
  if (can_recompute)
    for_each (operand, value->definition->operands)
      require(problem, operand, recomputed);
}

/* A recomputed chain is all live at once, since it is used last link first. So a long one is cut into lengths. */
static void measure_chains(Sweep *sweep)
{
  sweep->chain_lengths = (Map){.arena = sweep->arena};
  for_each_nested (instr, sweep->forward->body) {
    if (!has_property(instr, IS_PURE) || instr->op == OP_MATH || !is_float(result_of(instr)->type))
      continue;
    unsigned longest = 0;
    for_each (operand, instr->operands) {
      unsigned length = map_number(&sweep->chain_lengths, operand) % LONGEST_CHAIN;
      longest = length > longest ? length : longest;
    }
    map_put_number(&sweep->chain_lengths, result_of(instr), longest + 1);
  }
}

void choose_kept(Sweep *sweep)
{
  measure_chains(sweep);
  Problem problem = {sweep, new_network(sweep->arena), {.arena = sweep->arena}, {0}};
  ValueList needed = {0};
  for_each_nested (instr, sweep->reverse->body)
    for_each (operand, instr->operands) {
      require(&problem, operand, SINK);
      list_push(sweep->arena, needed, operand);
    }
  for_each (value, problem.values)
    add_costs(&problem, value);
  const bool *is_near_source = cut_network(&problem.network);

  /* The cut may say "needed" of what nothing needs, where that costs nothing. */
  Map seen = {.arena = sweep->arena};
  for_each (value, needed) {
    unsigned recomputed = map_number(&problem.vertices, value);
    if (!recomputed || !map_add(&seen, value))
      continue;
    if (is_near_source[recomputed])
      list_push(sweep->arena, sweep->kept, value);
    else
      for_each (operand, value->definition->operands)
        list_push(sweep->arena, needed, operand);
  }
}
