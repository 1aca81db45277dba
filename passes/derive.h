#ifndef AUTODIFF_DERIVE_H
#define AUTODIFF_DERIVE_H

#include "request.h"
#include "shape/indirect.h"

/* Gives bodies to one request's derivatives, or reports why not. Its primal and all that it calls, which the
   supplier has reached, are in shape. */
void derive(const Request *request, Supplier *supplier);

#endif
