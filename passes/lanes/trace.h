/* A traced tangent carries, in place of each tangent, a node of the graph that support/graph.h describes. */
#ifndef AUTODIFF_TRACE_H
#define AUTODIFF_TRACE_H

#include "linear/linearizer.h"

typedef struct Trace {
  bool is_blocked; /* by something that can carry only numbers, so the tangent was left with no body */
} Trace;

bool can_trace(const Shadows *shadows);

/* The graph is a last parameter. Callees find it in the first bytes of the statics' shadows. */
int64_t trace_bytes(const Derivation *derivation);
void begin_trace(Linearizer *linearizer);

/* In place of linearize_arithmetic. */
void trace_arithmetic(Linearizer *linearizer, const Instr *instr, const Instr *copy);

#endif
