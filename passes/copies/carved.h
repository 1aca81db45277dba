/* Blocks that start with a struct, and go on with the arrays that it points to. */
#ifndef AUTODIFF_CARVED_H
#define AUTODIFF_CARVED_H

#include "analysis/pointsto.h"

/* The layout for a copy or fill in a block that starts with a `record`: that itself, which stands for an array of them,
   or one of them and then a flexible array of floats. */
const Shape *with_carved_tail(const PointsTo *points_to, const Instr *copy, const Shape *record);

/* For a copy that is spelled out as an array. No refusal can see what else the caller's block holds. */
void require_whole_structs(const PointsTo *points_to, Instr *copy);

#endif
