/* Tangents in several directions at once. */
#ifndef AUTODIFF_LANES_H
#define AUTODIFF_LANES_H

#include "analysis/shadows.h"
#include "host.h"

/* check_lanes.c. If not, `refusal` says why. */
bool can_carry_lanes(const Shadows *shadows, Diagnostic *refusal);

/* widen.c. The functions are a tangent and its linearized callees. */
void widen_tangents(FunctionList functions, unsigned lanes);

/* lanes.c. In place of speed_up_loops, for a function that has been widened. */
void speed_up_lanes(Function *function);

#endif
