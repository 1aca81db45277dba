/* [derivative-zero]: an output changes with a listed parameter, but has no slope in it.

   Tolerances, bounds and step sizes are meant to act through comparisons and loop counts, and so are labels and masks,
   so those count only in a function whose whole derivative is zero. A test for equality with zero is mostly taken for a
   guard. */
#include "analysis/address.h"
#include "diagnose/warn_graph.h"
#include "ir/const.h"
#include "ir/mathlib.h"

#include <stdlib.h>

/* Formulas have special cases at small positive numbers. Others, and zero, mark missing data, poles and errors. */
enum { LARGEST_SPECIAL_CASE = 16 };

typedef struct Checker {
  Dependences *graph;
  const Program *program;
  const char *parameter; /* as messages name it */
  bool is_all_zero;
  Map reported; /* equalities */
} Checker;

static bool is_smooth(const Vertex *vertex)
{
  return vertex->is_reached[ROUTE_SMOOTH];
}

static const char *describe_cause(Arena *arena, const Instr *cause)
{
  if (cause->op == OP_MATH)
    return arena_printf(arena, "'%s'", cause->math->name);
  if (cause->op == OP_CALL)
    return arena_printf(arena, "the integer that '%s' returns", users_name(direct_callee(cause)));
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

static const Instr *any_cause(const Vertex *vertex)
{
  for (Route route = ROUTE_ROUNDED; route < ROUTE_COUNT; route++)
    if (vertex->cause[route])
      return vertex->cause[route];
  return NULL;
}

static bool is_step(const Checker *checker, const Instr *cause)
{
  return has_property(cause, IS_COMPARISON) && is_reached_by(checker->graph, result_of(cause), ROUTE_STEPPED);
}

/* A parameter that is cut to an integer as it is, unlike a step size, is no bound on an error. */
static bool is_count(const Checker *checker, const Instr *cause)
{
  return cause && cause->op == OP_CONVERT && operand_of(cause, 0)->parameter_of == primal_of(checker->program)->body;
}

static const Instr *find_cause(const Checker *checker, const Output *output, bool has_some_slope)
{
  const Vertex *vertex = output->vertex;
  bool may_be_workspace = output->is_read && has_some_slope;
  if (is_smooth(vertex) || may_be_workspace)
    return NULL;
  if (checker->is_all_zero)
    return any_cause(vertex);
  if (vertex->is_reached[ROUTE_ROUNDED] && !vertex->is_reached[ROUTE_COUNTED])
    return vertex->cause[ROUTE_ROUNDED];
  if (has_some_slope || output->is_read)
    return NULL;
  if (is_count(checker, vertex->cause[ROUTE_COUNTED]))
    return vertex->cause[ROUTE_COUNTED];
  if (vertex->is_reached[ROUTE_BISECTED] || any_cause(checker->graph->limits))
    return vertex->cause[ROUTE_BISECTED];
  const Instr *step = vertex->cause[ROUTE_STEPPED], *search = vertex->cause[ROUTE_COUNTED];
  return step ? step : search && is_step(checker, search) ? search : NULL;
}

static bool has_slope(const Dependences *graph)
{
  for_each (output, graph->outputs)
    if (is_smooth(output->vertex))
      return true;
  return false;
}

static bool check_every_path(const Checker *checker, bool is_field)
{
  Arena *arena = checker->program->arena;
  bool has_some_slope = has_slope(checker->graph);
  const char *if_meant = has_some_slope || is_field || checker->is_all_zero
                             ? "pass the value through a 'no_derivative' function"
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

/* Whether it is the second operand of a division, or of this math function. */
static bool is_second_operand(const Checker *checker, const Value *value, const MathFunction *math)
{
  const Vertex *vertex = map_get(&checker->graph->by_key, value);
  for (const Edge *edge = vertex->edges; edge; edge = edge->next)
    if (edge->instr && edge->instr->op == (math ? OP_MATH : OP_DIV) && edge->instr->math == math &&
        operand_of(edge->instr, 1) == value)
      return true;
  return false;
}

static bool is_special_case(const Checker *checker, const Value *value)
{
  double number = value->constant ? strtod(const_text(checker->program->arena, value), NULL) : 0;
  return number >= 1.0 / LARGEST_SPECIAL_CASE && number <= LARGEST_SPECIAL_CASE;
}

/* As in `p == 2 ? x * x : pow(x, p)`, or `a == 0 ? y : a * x + y`. */
static bool is_shortcut(const Checker *checker, const Value *tested, const Value *point, const Value *value)
{
  bool is_varied = variation_of(checker->graph->activity, value);
  if (!tested->parameter_of && !defined_by(tested, OP_LOAD))
    return false;
  if (!const_equals(point, 0))
    return is_special_case(checker, point) && (is_varied || is_special_case(checker, value));
  return tested->parameter_of && !is_second_operand(checker, tested, NULL) &&
         (is_varied || is_second_operand(checker, tested, find_math("pow")));
}

/* As in `x == knots[i] ? values[i] : ...`, where the test may also be of their difference. */
static bool is_knot(const Checker *checker, const Value *tested, const Value *point, const Value *value)
{
  const Instr *difference = const_equals(point, 0) ? defined_by(tested, OP_SUB) : NULL;
  if (difference)
    point = operand_of(difference, !is_reached_by(checker->graph, operand_of(difference, 1), ROUTE_SMOOTH));
  const Instr *knot = element_load(point), *entry = element_load(value);
  return knot && entry && !is_reached_by(checker->graph, point, ROUTE_SMOOTH) &&
         root_of(operand_of(knot, 0)) != root_of(operand_of(entry, 0));
}

/* After a test for a whole number, a loop that runs that many times is as good as a table, and so is a list of cases.
 */
static const Instr *find_cause_if_equal(const Checker *checker, const Edge *merge)
{
  const Vertex *value = merge->from;
  const Instr *equality = merge->equality;
  if (is_smooth(value) || !compares(checker, equality, ROUTE_SMOOTH))
    return NULL;
  if (value->is_reached[ROUTE_ROUNDED])
    return value->cause[ROUTE_ROUNDED];
  if (compares(checker, equality, ROUTE_ROUNDED) && value->cause[ROUTE_COUNTED])
    return value->cause[ROUTE_COUNTED];
  if (compares(checker, equality, ROUTE_ROUNDED) && is_special_case(checker, merge->value))
    return equality;
  bool is_second = !is_reached_by(checker->graph, operand_of(equality, 0), ROUTE_SMOOTH);
  const Value *tested = operand_of(equality, is_second), *point = operand_of(equality, !is_second);
  return is_shortcut(checker, tested, point, merge->value) || is_knot(checker, tested, point, merge->value) ? equality
                                                                                                            : NULL;
}

static void check_equal_sides(Checker *checker)
{
  Arena *arena = checker->program->arena;
  for_each (merge, checker->graph->equal_merges) {
    const Instr *cause = find_cause_if_equal(checker, merge);
    if (!cause || map_get(&checker->reported, merge->equality) || !replaces_slope(arena, merge->to))
      continue;
    map_add(&checker->reported, merge->equality);
    Remark note = {merge->equality->location, cause == merge->equality ? NULL : "the equality is tested here"};
    warn(checker, cause,
         arena_printf(arena,
                      "where an equality holds, '%s' computes a value from %s only through %s, so that derivative is "
                      "zero there; use the general formula for that case too",
                      primal_name(checker->program), checker->parameter, describe_cause(arena, cause)),
         note);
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
  Checker checker = {graph, program, .is_all_zero = is_all_zero(graph), .reported.arena = program->arena};
  for_each (parameter, primal_of(program)->body->parameters) {
    if (!program->parameters[parameter_at].is_listed)
      continue;
    checker.parameter = parameter->name ? arena_printf(program->arena, "'%s'", parameter->name) : "a listed parameter";
    trace_parameter(graph, parameter, false);
    if (check_every_path(&checker, false))
      continue;
    check_equal_sides(&checker);
    if (parameter->type == TY_PTR && has_slope(graph)) {
      checker.parameter = arena_printf(program->arena, "a field of %s", checker.parameter);
      trace_parameter(graph, parameter, true);
      check_every_path(&checker, true);
    }
  }
}
