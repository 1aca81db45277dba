/* All that plugin/ may call. */
#ifndef AUTODIFF_PASSES_H
#define AUTODIFF_PASSES_H

#ifdef __cplusplus
extern "C" {
#endif

#include "analysis/address.h"
#include "analysis/library.h"
#include "carried/libraries.h"
#include "closure/closure.h"
#include "host.h"
#include "ir/build.h"
#include "ir/mathlib.h"
#include "ir/text.h"
#include "ir/verify.h"
#include "loops/sums.h"
#include "ownership/ownership.h"
#include "request.h"
#include "rules/identities.h"
#include "runtime/entry_points.h"
#include "runtime/own_contracts.h"

/* Gives bodies to the derivatives, or reports why not. Offers come last. Returns every function to lower: the
   derivatives that were not refused, and the generated functions that they need. Calls from them to a function that has
   an origin, and is not in the list, go to the user's own. */
FunctionList differentiate(Module *module, const Request *requests, unsigned count);

/* A module starts zeroed but for its host. */
void release_module(Module *module);

#ifdef __cplusplus
}
#endif

#endif
