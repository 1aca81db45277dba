/* [derivative-zero]: an output changes with a listed parameter, but has no slope in it.

   Tolerances, bounds and step sizes are meant to act through comparisons and loop counts, so those count only in a
   function whose whole derivative is zero. A constant on the equal side of `==` is taken for a guard. */
#include "diagnose/warn_graph.h"
#include "diagnose/warn_report.h"
#include "ir/mathlib.h"

typedef struct Checker {
  Dependences *graph;
  const Program *program;
  const char *parameter; /* as messages name it */
  bool is_all_zero;
} Checker;

static bool is_smooth(const Vertex *vertex)
{
  return vertex->is_reached[ROUTE_SMOOTH];
}

static const char *describe_cause(Arena *arena, const Instr *cause)
{
  if (cause->op == OP_MATH)
    return arena_printf(arena, "'%s'", cause->math->name);
  return cause->op == OP_CONVERT && result_of(cause)->type != TY_BOOL ? "a conversion to an integer" : "a comparison";
}

static const char *describe_output(const Program *program, const Output *output)
{
  const Object *object = output->object;
  bool is_named = object && object->kind == OBJECT_LISTED && object->name;
  return is_named ? arena_printf(program->arena, "what '%s' stores through '%s'", primal_name(program), object->name)
                  : arena_printf(program->arena, "the result of '%s'", primal_name(program));
}

static void warn(const Checker *checker, const Instr *cause, const char *text, Remark note)
{
  const char *in_callee = arena_printf(checker->program->arena, "the derivative in %s ends here", checker->parameter);
  report_finding(checker->program, (Finding){WARN_DERIVATIVE_ZERO, cause, text, in_callee, note});
}

static const Instr *find_cause(const Checker *checker, const Output *output, bool has_some_slope)
{
  const Vertex *vertex = output->vertex;
  bool may_be_workspace = output->is_read && has_some_slope;
  if (is_smooth(vertex) || may_be_workspace)
    return NULL;
  if (vertex->is_reached[ROUTE_ROUNDED] && (checker->is_all_zero || !vertex->is_reached[ROUTE_COUNTED]))
    return vertex->cause[ROUTE_ROUNDED];
  if (!checker->is_all_zero)
    return NULL;
  return vertex->cause[vertex->is_reached[ROUTE_COMPARED] ? ROUTE_COMPARED : ROUTE_COUNTED];
}

static bool check_every_path(const Checker *checker)
{
  Arena *arena = checker->program->arena;
  bool has_some_slope = false;
  for_each (output, checker->graph->outputs)
    has_some_slope |= is_smooth(output->vertex);
  const char *if_meant = has_some_slope || checker->is_all_zero ? "pass the value through a 'no_derivative' function"
                                                                : "list only the other parameters in 'differentiable'";
  for_each (output, checker->graph->outputs) {
    const Instr *cause = find_cause(checker, output, has_some_slope);
    if (!cause)
      continue;
    warn(checker, cause,
         arena_printf(arena,
                      "%s depends on %s only through %s, so that derivative is zero; interpolate or use a smooth "
                      "formula, or, if zero is meant, %s",
                      describe_output(checker->program, output), checker->parameter, describe_cause(arena, cause),
                      if_meant),
         (Remark){0});
    return true;
  }
  return false;
}

static bool compares(const Checker *checker, const Instr *equality, Route route)
{
  return is_reached_by(checker->graph, operand_of(equality, 0), route) ||
         is_reached_by(checker->graph, operand_of(equality, 1), route);
}

/* Whether a vertex stands in for something that matters and has a slope on other paths. A vertex that an earlier
   search has visited does not, or there would have been no later one. */
static bool replaces_slope(Arena *arena, Vertex *start)
{
  LIST_OF(Vertex *) queue = {0};
  list_push(arena, queue, start);
  for_each (vertex, queue) {
    if (vertex->is_visited)
      continue;
    vertex->is_visited = true;
    if (is_smooth(vertex) && vertex->is_useful)
      return true;
    for (const Edge *edge = vertex->edges; edge; edge = edge->next)
      if (edge->is_merge)
        list_push(arena, queue, edge->to);
  }
  return false;
}

/* After a test for a whole number, a loop that runs that many times is as good as a table. */
static const Instr *find_cause_if_equal(const Checker *checker, const Edge *merge)
{
  const Vertex *value = merge->from;
  if (is_smooth(value) || !compares(checker, merge->equality, ROUTE_SMOOTH))
    return NULL;
  if (value->is_reached[ROUTE_ROUNDED])
    return value->cause[ROUTE_ROUNDED];
  return compares(checker, merge->equality, ROUTE_ROUNDED) ? value->cause[ROUTE_COUNTED] : NULL;
}

static void check_equal_sides(const Checker *checker)
{
  Arena *arena = checker->program->arena;
  for_each (merge, checker->graph->equal_merges) {
    const Instr *cause = find_cause_if_equal(checker, merge);
    if (!cause || !replaces_slope(arena, merge->to))
      continue;
    warn(checker, cause,
         arena_printf(arena,
                      "where an equality holds, '%s' computes a value from %s only through %s, so that derivative is "
                      "zero there; use the general formula for that case too",
                      primal_name(checker->program), checker->parameter, describe_cause(arena, cause)),
         (Remark){merge->equality->location, "the equality is tested here"});
    return;
  }
}

/* Memory that is also read, or has one store that a branch may skip, can keep its old value and that value's slope,
   as under a clamp or a mask. */
static bool is_all_zero(const Dependences *graph)
{
  for_each (output, graph->outputs)
    if (output->is_varied || output->is_read || (output->store_count == 1 && output->is_conditional))
      return false;
  return true;
}

void warn_of_zero_derivatives(const Activity *activity)
{
  const Program *program = activity->program;
  Dependences *graph = find_dependences(activity);
  Checker checker = {graph, program, .is_all_zero = is_all_zero(graph)};
  for_each (parameter, primal_of(program)->body->parameters) {
    if (!program->parameters[parameter_at].is_listed)
      continue;
    checker.parameter = parameter->name ? arena_printf(program->arena, "'%s'", parameter->name) : "a listed parameter";
    trace_parameter(graph, parameter);
    if (!check_every_path(&checker))
      check_equal_sides(&checker);
  }
}
