/* The public signatures: binding a derivative's parameters and results to the linearized primal's. */
#ifndef AUTODIFF_ENTRY_H
#define AUTODIFF_ENTRY_H

#include "linear/linearizer.h"
#include "request.h"

enum { FIRST_CHUNK_BYTES = 4096 };

/* Gives `derivative` the linearized primal as its body. Returns its context, which is a slot that is not set up. */
Value *linearize_primal(Derivation *derivation, const Request *request, Function *derivative);
/* What comes between binding the parameters and the body, there and in an entry point. */
void enter_body(Linearizer *linearizer, const ParameterRole *roles);

/* Sets the context up on entry and releases it on return, if anything uses it. */
void open_context(const Derivation *derivation, Function *derivative, Value *context);

#endif
