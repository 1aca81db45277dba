/* Searches the graph of dependences from one parameter. */
#include "diagnose/warn_graph.h"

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

/* What the first step that has no derivative made of a dependence mostly stays, as rounding what a comparison chose
   does not make it more than that. */
static Route route_after(const Edge *edge, Route route)
{
  if (route == ROUTE_SMOOTH || edge->route == ROUTE_COUNTED)
    return edge->route;
  if (edge->route == ROUTE_SMOOTH || edge->route == ROUTE_ROUNDED || route == ROUTE_STEPPED)
    return route;
  return ROUTE_COMPARED;
}

static void follow(Arena *arena, ArrivalList *queue, const Edge *edge, Route route)
{
  const Instr *cause = edge->from->cause[route];
  Route after = route == ROUTE_BISECTED ? route : route_after(edge, route);
  arrive(arena, queue, edge->to, after, cause || after == ROUTE_SMOOTH ? cause : edge->instr);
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

static bool is_idle_field(const Cell *cell)
{
  return is_struct(cell->object) && !has_useful_load(cell);
}

void trace_parameter(Dependences *graph, const Value *parameter, bool only_idle_fields)
{
  const Activity *activity = graph->activity;
  for_each (vertex, graph->vertices)
    *vertex = (Vertex){vertex->edges, vertex->can_vary, .is_useful = vertex->is_useful};
  Arena scratch = {0};
  ArrivalList queue = {0};
  if (!only_idle_fields)
    arrive(&scratch, &queue, map_get(&graph->by_key, parameter), ROUTE_SMOOTH, NULL);
  TargetList roots = targets_of(activity->points_to, parameter);
  for_each (object, activity->points_to->objects)
    if (is_reached_from(object, roots))
      for_each (cell, activity->cells->by_object[object->id])
        if (listed_floats(cell) && (!only_idle_fields || is_idle_field(cell)))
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
