/* How values and memory depend on one parameter, in the ways that have no derivative too. */
#ifndef AUTODIFF_WARN_GRAPH_H
#define AUTODIFF_WARN_GRAPH_H

#include "diagnose/warn_report.h"

typedef enum Route {
  ROUTE_SMOOTH,
  ROUTE_ROUNDED,  /* by `floor` or a conversion to an integer, perhaps for an index */
  ROUTE_COMPARED, /* by a comparison, or a branch on one */
  ROUTE_STEPPED,  /* the same, where it is to tell which side of a fixed point the value is on */
  ROUTE_BISECTED, /* the same, where it is to tell which half of an interval is kept */
  ROUTE_COUNTED,  /* by how many times a loop runs */
  ROUTE_COUNT
} Route;

typedef struct Vertex Vertex;

typedef struct Edge {
  Vertex *from, *to;
  Route route; /* what it turns a dependence into; ROUTE_SMOOTH changes nothing */
  const Instr *instr;
  const Value *value;    /* of a merge: what `from` stands for */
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

/* The result, or what the function stores in one object of the caller's, or in one field of a struct. */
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
  Map outputs_by_key;
  Vertex *limits; /* reached by tolerances, bounds, and whatever decides how long a computation runs */
} Dependences;

Dependences *find_dependences(const Activity *activity);

/* Marks what depends on one of the primal's parameters, and forgets the previous one. A field of a struct is idle if no
 * output has a slope in it. */
void trace_parameter(Dependences *graph, const Value *parameter, bool only_idle_fields);

bool is_reached_by(const Dependences *graph, const Value *value, Route route);

bool is_struct(const Object *object);

/* warn_conditions.c */

/* What one operand of a comparison looks like. */
typedef enum Purpose {
  PURPOSE_FLAG,  /* a label, a mask or a score */
  PURPOSE_LIMIT, /* a tolerance or a bound on something that is computed */
  PURPOSE_STEP   /* the argument of a step function */
} Purpose;

Purpose purpose_of(const Activity *activity, const Instr *comparison, unsigned operand);
/* The equality that holds on one side of an `if` or a `select`, or else `outer`. */
const Instr *equality_on_side(const Activity *activity, const Instr *choice, unsigned side, const Instr *outer);
/* Whether a `select`, or an `if` whose sides both yield, makes one value either end of an interval. */
bool is_bisection(const Instr *choice);
/* The load that gives the value, if it has a variable index. */
const Instr *element_load(const Value *value);

#endif
