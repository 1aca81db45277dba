#ifndef AUTODIFF_BYTES_H
#define AUTODIFF_BYTES_H

#include "analysis/pointsto.h"

/* Replaces each loop that copies or swaps floats a byte at a time by `copy`. */
void replace_byte_loops(const PointsTo *points_to, Function *function);

#endif
