#ifndef AUTODIFF_DERIVE_H
#define AUTODIFF_DERIVE_H

#include "passes.h"

/* Gives bodies to one request's derivatives, or reports why not. Its primal and all that it calls, which are the
   members of `reached`, are in shape. */
void derive(const Request *request, const Map *reached);

#endif
