/* The graph is built once, and searched once for each parameter. It is blind to order and to calling context. Code
   with no body here adds no edge: if a derivative went through it, it would have been refused. */
#include "diagnose/warn_graph.h"

#include "ad/partials.h"
#include "ir/const.h"

enum { DEEPEST_CONDITION = 6 };

static Arena *arena_of(const Dependences *graph)
{
  return graph->activity->program->arena;
}

static Vertex *vertex_for(Dependences *graph, const void *key, bool can_vary, bool is_used)
{
  Vertex *vertex = map_get(&graph->by_key, key);
  if (!vertex) {
    vertex = arena_new(arena_of(graph), Vertex);
    *vertex = (Vertex){.can_vary = can_vary, .is_useful = is_used};
    map_put(&graph->by_key, key, vertex);
    list_push(arena_of(graph), graph->vertices, vertex);
  }
  return vertex;
}

/* Null for a constant. */
static Vertex *value_vertex(Dependences *graph, const Value *value)
{
  if (!defining_block(value))
    return NULL;
  return vertex_for(graph, value, variation_of(graph->activity, value), is_useful(graph->activity, value));
}

static Vertex *cell_vertex(Dependences *graph, const Cell *cell)
{
  return vertex_for(graph, cell, true, false);
}

static Vertex *block_vertex(Dependences *graph, const Block *block)
{
  return vertex_for(graph, block, false, false);
}

static void connect(Dependences *graph, Edge wanted)
{
  if (!wanted.from || !wanted.to)
    return;
  Edge *edge = arena_new(arena_of(graph), Edge);
  *edge = wanted;
  edge->next = edge->from->edges;
  edge->from->edges = edge;
  if (edge->equality)
    list_push(arena_of(graph), graph->equal_merges, edge);
}

static void add_flow(Dependences *graph, const Value *from, Vertex *to, Route route, const Instr *instr)
{
  connect(graph, (Edge){value_vertex(graph, from), to, route, .instr = instr});
}

static void add_merge(Dependences *graph, const Value *from, Vertex *to, const Instr *equality)
{
  connect(graph,
          (Edge){value_vertex(graph, from), to, .is_merge = true, .equality = is_float(from->type) ? equality : NULL});
}

/* Conditions. Nesting turns `&&` and `||` into small integers that later branches test, so those are followed. */

/* That `value` is `number`, or is not. */
typedef struct Claim {
  const Value *value;
  int64_t number;
  bool is_equal;
} Claim;

/* What follows from a claim. */
typedef struct Consequence {
  bool is_impossible;
  const Instr *equality;
} Consequence;

static Consequence consequence_of(const Activity *activity, Claim claim, unsigned depth);

static Claim truth_of(const Value *condition, bool truth)
{
  return (Claim){condition, 0, !truth};
}

static Consequence consequence_of_side(const Activity *activity, const Instr *choice, unsigned side, Claim claim,
                                       unsigned depth)
{
  if (choice->op == OP_SELECT) {
    claim.value = operand_of(choice, 1 + side);
  } else if (choice->blocks[side]->last->op == OP_YIELD) {
    unsigned index = 0;
    while (choice->results.items[index] != claim.value)
      index++;
    claim.value = operand_of(choice->blocks[side]->last, index);
  } else {
    return (Consequence){.is_impossible = true};
  }
  Consequence inner = consequence_of(activity, claim, depth);
  if (inner.is_impossible || inner.equality)
    return inner;
  return consequence_of(activity, truth_of(operand_of(choice, 0), side == 0), depth);
}

static Consequence consequence_of_choice(const Activity *activity, const Instr *choice, Claim claim, unsigned depth)
{
  Consequence first = consequence_of_side(activity, choice, 0, claim, depth);
  if (!first.is_impossible && !first.equality)
    return first;
  Consequence second = consequence_of_side(activity, choice, 1, claim, depth);
  return second.is_impossible ? first : second;
}

static Consequence consequence_of_test(const Activity *activity, const Instr *test, bool is_equal, unsigned depth)
{
  const Value *left = operand_of(test, 0), *right = operand_of(test, 1);
  int64_t number;
  if (is_float(left->type) && is_equal && (variation_of(activity, left) || variation_of(activity, right)))
    return (Consequence){.equality = test};
  return const_get_int(right, &number) ? consequence_of(activity, (Claim){left, number, is_equal}, depth)
                                       : (Consequence){0};
}

static Consequence consequence_of(const Activity *activity, Claim claim, unsigned depth)
{
  const Instr *instr = claim.value->definition;
  if (claim.value->constant)
    return (Consequence){.is_impossible = const_equals(claim.value, claim.number) != claim.is_equal};
  if (!instr || !depth--)
    return (Consequence){.is_impossible = is_undefined(claim.value)};
  if (instr->op == OP_IF || instr->op == OP_SELECT)
    return consequence_of_choice(activity, instr, claim, depth);
  bool truth = (claim.number != 0) == claim.is_equal;
  if (instr->op == OP_CONVERT && operand_of(instr, 0)->type == TY_BOOL && claim.number == 0)
    return consequence_of(activity, truth_of(operand_of(instr, 0), truth), depth);
  if (claim.value->type != TY_BOOL)
    return (Consequence){0};
  if (instr->op == OP_EQ || instr->op == OP_NE)
    return consequence_of_test(activity, instr, truth == (instr->op == OP_EQ), depth);
  if (instr->op == OP_NOT || instr->op == (truth ? OP_AND : OP_OR))
    for_each (operand, instr->operands) {
      Consequence part = consequence_of(activity, truth_of(operand, truth != (instr->op == OP_NOT)), depth);
      if (part.equality)
        return part;
    }
  return (Consequence){0};
}

/* The equality that holds on one side of an `if` or a `select`, or else the one that holds around it. */
static const Instr *equality_on_side(const Dependences *graph, const Instr *choice, unsigned side, const Instr *outer)
{
  Claim claim = truth_of(operand_of(choice, 0), side == 0);
  const Instr *equality = consequence_of(graph->activity, claim, DEEPEST_CONDITION).equality;
  return equality ? equality : outer;
}

/* Building. */

static Route route_through(const Instr *instr, unsigned result, unsigned operand)
{
  Type from = operand_of(instr, operand)->type, to = instr->results.items[result]->type;
  if (to == TY_BOOL)
    return ROUTE_COMPARED;
  if (!is_float(from) || instr->op == OP_BITCAST)
    return ROUTE_SMOOTH;
  bool has_slope = is_float(to) && (instr->op != OP_MATH || has_partial(instr, result, operand));
  if (has_slope)
    return ROUTE_SMOOTH;
  /* A function of several operands rounds none of them: `copysign` only tests its second. */
  return instr->operands.count == 1 ? ROUTE_ROUNDED : ROUTE_COMPARED;
}

static void add_pure(Dependences *graph, const Instr *instr, const Instr *equality)
{
  for_each (result, instr->results)
    for_each (operand, instr->operands)
      if (instr->op == OP_SELECT && operand_at > 0)
        add_merge(graph, operand, value_vertex(graph, result),
                  equality_on_side(graph, instr, operand_at - 1, equality));
      else
        add_flow(graph, operand, value_vertex(graph, result), route_through(instr, result_at, operand_at), instr);
}

static void add_load(Dependences *graph, const Instr *load)
{
  Vertex *result = value_vertex(graph, result_of(load));
  add_flow(graph, operand_of(load, 0), result, ROUTE_SMOOTH, load);
  CellList cells = cells_at(graph->activity->cells, load, 0);
  for_each (cell, cells) {
    connect(graph, (Edge){cell_vertex(graph, cell), result, .is_merge = true});
    graph->by_object[cell->object->id].is_read |= is_float(result_of(load)->type);
  }
}

static Output *add_output(Dependences *graph, Output *output, const Object *object)
{
  if (!output->vertex) {
    output->vertex = vertex_for(graph, output, true, true);
    output->object = object;
    list_push(arena_of(graph), graph->outputs, output);
  }
  return output;
}

static void add_store(Dependences *graph, const Instr *store, const Instr *equality)
{
  const Value *value = operand_of(store, 1);
  bool is_varied = variation_of(graph->activity, value);
  Vertex *written = vertex_for(graph, store, true, false);
  add_merge(graph, value, written, equality);
  add_flow(graph, operand_of(store, 0), written, ROUTE_SMOOTH, store);
  connect(graph, (Edge){block_vertex(graph, store->parent), .to = written});
  CellList cells = cells_at(graph->activity->cells, store, 0);
  for_each (cell, cells) {
    connect(graph, (Edge){written, vertex_for(graph, &cell->neighbours, true, false), .is_merge = true});
    if (listed_floats(cell) && (is_float(value->type) || is_varied)) {
      Output *output = add_output(graph, &graph->by_object[cell->object->id], cell->object);
      output->store_count++;
      output->is_varied |= is_varied;
      output->is_conditional |= store->parent->owner && store->parent->owner->op == OP_IF;
      connect(graph, (Edge){written, output->vertex, .is_merge = true});
    }
  }
}

/* What is stored in a cell has a vertex of its own, so that it reaches the cells that overlap it and no further. */
static void add_overlaps(Dependences *graph, const Cell *cell)
{
  Vertex *stored = map_get(&graph->by_key, &cell->neighbours);
  if (stored)
    for_each (other, cell->neighbours)
      connect(graph, (Edge){stored, map_get(&graph->by_key, other), .is_merge = true});
}

static void add_call(Dependences *graph, const Instr *call)
{
  const Procedure *callee = called_procedure(graph->activity->program, call);
  if (!callee || callee->original->has_no_derivative)
    return;
  const Block *body = callee->copy->body;
  for_each (parameter, body->parameters)
    add_flow(graph, operand_of(call, 1 + parameter_at), value_vertex(graph, parameter), ROUTE_SMOOTH, call);
  if (body->last->op == OP_RETURN)
    for_each (result, call->results)
      add_merge(graph, operand_of(body->last, result_at), value_vertex(graph, result), NULL);
}

static void add_block(Dependences *graph, const Block *block, const Instr *equality);

static void add_branch(Dependences *graph, const Instr *branch, const Instr *outer)
{
  /* A side that stops the program chooses nothing. */
  bool is_choice = branch->blocks[0]->last->op == OP_YIELD && branch->blocks[1]->last->op == OP_YIELD;
  for (unsigned side = 0; side < 2; side++) {
    const Block *block = branch->blocks[side];
    const Instr *equality = equality_on_side(graph, branch, side, outer);
    add_block(graph, block, equality);
    if (is_choice)
      add_flow(graph, operand_of(branch, 0), block_vertex(graph, block), ROUTE_COMPARED, branch);
    if (block->last->op == OP_YIELD)
      for_each (result, branch->results) {
        add_merge(graph, operand_of(block->last, result_at), value_vertex(graph, result), equality);
        if (is_choice)
          add_flow(graph, operand_of(branch, 0), value_vertex(graph, result), ROUTE_COMPARED, branch);
      }
  }
}

static void add_loop(Dependences *graph, const Instr *loop, const Instr *equality)
{
  const Instr *end = loop->blocks[0]->last;
  add_block(graph, loop->blocks[0], equality);
  for_each (result, loop->results) {
    Carried carried = carried_value(loop, result_at);
    Vertex *current = value_vertex(graph, carried.current), *last = value_vertex(graph, result);
    add_flow(graph, *carried.first, current, ROUTE_SMOOTH, loop);
    add_flow(graph, carried.current, last, ROUTE_SMOOTH, loop);
    if (carried.next) {
      add_flow(graph, *carried.next, current, ROUTE_SMOOTH, loop);
      add_flow(graph, operand_of(loop->op == OP_FOR ? loop : end, 0), last, ROUTE_COUNTED, loop);
    }
  }
}

static void add_block(Dependences *graph, const Block *block, const Instr *equality)
{
  if (block->owner)
    connect(graph, (Edge){block_vertex(graph, enclosing_block(block)), .to = block_vertex(graph, block)});
  for_each_instr (instr, block)
    if (has_property(instr, IS_PURE))
      add_pure(graph, instr, equality);
    else if (instr->op == OP_LOAD)
      add_load(graph, instr);
    else if (instr->op == OP_STORE)
      add_store(graph, instr, equality);
    else if (instr->op == OP_CALL)
      add_call(graph, instr);
    else if (instr->op == OP_IF)
      add_branch(graph, instr, equality);
    else if (is_loop(instr))
      add_loop(graph, instr, equality);
}

static void add_scalar_result(Dependences *graph)
{
  const Program *program = graph->activity->program;
  const Instr *end = primal_of(program)->body->last;
  if (!program->has_listed_result || !end->operands.count || !is_float(operand_of(end, 0)->type))
    return;
  Output *output = add_output(graph, arena_new(program->arena, Output), NULL);
  output->is_varied = variation_of(graph->activity, operand_of(end, 0));
  add_merge(graph, operand_of(end, 0), output->vertex, NULL);
}

Dependences *find_dependences(const Activity *activity)
{
  Arena *arena = activity->program->arena;
  Dependences *graph = arena_new(arena, Dependences);
  *graph = (Dependences){
      activity, {.arena = arena}, .by_object = arena_array(arena, Output, activity->points_to->objects.count)};
  add_scalar_result(graph);
  for_each (procedure, activity->program->procedures)
    if (!procedure->first_call || !procedure->original->has_no_derivative)
      add_block(graph, procedure->copy->body, NULL);
  for_each (object, activity->points_to->objects)
    for_each (cell, activity->cells->by_object[object->id])
      add_overlaps(graph, cell);
  return graph;
}

/* Searching. */

typedef struct Arrival {
  Vertex *vertex;
  Route route;
} Arrival;

typedef LIST_OF(Arrival) ArrivalList;

static void arrive(Arena *arena, ArrivalList *queue, Vertex *vertex, Route route, const Instr *cause)
{
  if (!vertex || vertex->is_reached[route] || (route == ROUTE_SMOOTH && !vertex->can_vary))
    return;
  vertex->is_reached[route] = true;
  vertex->cause[route] = cause;
  list_push(arena, *queue, (Arrival){vertex, route});
}

static void follow(Arena *arena, ArrivalList *queue, const Edge *edge, Route route)
{
  /* Rounding what a comparison chose does not make it more than that. */
  bool is_kept = edge->route == ROUTE_SMOOTH || (edge->route == ROUTE_ROUNDED && route != ROUTE_SMOOTH);
  const Instr *cause = edge->from->cause[route];
  arrive(arena, queue, edge->to, is_kept ? route : edge->route, is_kept || cause ? cause : edge->instr);
}

static bool is_reached_from(const Object *object, TargetList roots)
{
  while (object->parent)
    object = object->parent;
  for_each (root, roots)
    if (root.object == object)
      return true;
  return false;
}

void trace_parameter(Dependences *graph, const Value *parameter)
{
  const Activity *activity = graph->activity;
  for_each (vertex, graph->vertices)
    *vertex = (Vertex){vertex->edges, vertex->can_vary, .is_useful = vertex->is_useful};
  Arena scratch = {0};
  ArrivalList queue = {0};
  arrive(&scratch, &queue, map_get(&graph->by_key, parameter), ROUTE_SMOOTH, NULL);
  TargetList roots = targets_of(activity->points_to, parameter);
  for_each (object, activity->points_to->objects)
    if (is_reached_from(object, roots))
      for_each (cell, activity->cells->by_object[object->id])
        if (listed_floats(cell))
          arrive(&scratch, &queue, map_get(&graph->by_key, cell), ROUTE_SMOOTH, NULL);
  for_each (arrival, queue)
    for (const Edge *edge = arrival.vertex->edges; edge; edge = edge->next)
      follow(&scratch, &queue, edge, arrival.route);
  arena_free(&scratch);
}

bool is_reached_by(const Dependences *graph, const Value *value, Route route)
{
  const Vertex *vertex = map_get(&graph->by_key, value);
  return vertex && vertex->is_reached[route];
}
