#ifndef AUTODIFF_MASKS_H
#define AUTODIFF_MASKS_H

#include "shape/algebra.h"

/* The result of a cast from an integer's bits to a float, built with no integers; or null. */
Value *simplify_masking(Simplifier *simplifier, Builder builder, const Instr *bitcast);

#endif
