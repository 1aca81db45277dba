/* How values and memory depend on one parameter, in the ways that have no derivative too. */
#ifndef AUTODIFF_WARN_GRAPH_H
#define AUTODIFF_WARN_GRAPH_H

#include "analysis/activity.h"

typedef enum Route {
  ROUTE_SMOOTH,
  ROUTE_ROUNDED,  /* by `floor` or a conversion to an integer, perhaps for an index */
  ROUTE_COMPARED, /* by a comparison, or a branch on one */
  ROUTE_COUNTED,  /* by how many times a loop runs */
  ROUTE_COUNT
} Route;

typedef struct Vertex Vertex;

typedef struct Edge {
  Vertex *from, *to;
  Route route; /* what it turns a dependence into; ROUTE_SMOOTH changes nothing */
  const Instr *instr;
  bool is_merge;         /* `to` is one of several values, and `from` is among them */
  const Instr *equality; /* of a merge: a comparison of varied floats, which are equal whenever it is taken */
  struct Edge *next;
} Edge;

/* A value, a cell, whether a block runs, or an output. */
struct Vertex {
  Edge *edges;
  bool can_vary, is_useful;

  bool is_reached[ROUTE_COUNT];
  const Instr *cause[ROUTE_COUNT]; /* where the derivative ended */
  bool is_visited;                 /* for the graph's user; cleared with the rest */
};

/* The result, or what the function stores in one object of the caller's. */
typedef struct Output {
  Vertex *vertex;
  const Object *object; /* null for a scalar result */
  unsigned store_count;
  bool is_varied, is_read;
  bool is_conditional; /* some store to it is directly under a branch */
} Output;

typedef struct Dependences {
  const Activity *activity;
  Map by_key;
  LIST_OF(Vertex *) vertices;
  LIST_OF(const Edge *) equal_merges; /* the edges that have an equality */
  LIST_OF(Output *) outputs;
  Output *by_object;
} Dependences;

Dependences *find_dependences(const Activity *activity);

/* Marks what depends on one of the primal's parameters, and forgets the previous one. */
void trace_parameter(Dependences *graph, const Value *parameter);

bool is_reached_by(const Dependences *graph, const Value *value, Route route);

#endif
