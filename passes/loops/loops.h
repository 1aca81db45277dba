/* Optional passes that make generated loops faster. None changes what is accepted, or the primal's results. */
#ifndef AUTODIFF_LOOPS_H
#define AUTODIFF_LOOPS_H

#include "ir/ir.h"

bool version_on_shadows(Function *function);

#endif
