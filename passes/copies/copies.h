#ifndef AUTODIFF_COPIES_H
#define AUTODIFF_COPIES_H

#include "analysis/pointsto.h"

/* Returns whether it added instructions. */
bool spell_out_copies(const PointsTo *points_to);

#endif
