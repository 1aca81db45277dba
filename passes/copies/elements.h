/* The layout of a generic container's items, which no declaration gives. */
#ifndef AUTODIFF_ELEMENTS_H
#define AUTODIFF_ELEMENTS_H

#include "analysis/pointsto.h"

/* For a move within heap blocks: the struct, starting where the move does, that repeats through them as all their
   loads and stores show. Null if they show none, or if anything else may have filled the blocks. */
const Shape *element_by_accesses(const PointsTo *points_to, const Instr *move);

#endif
