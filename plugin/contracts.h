/* What the ownership attributes and the loaded models say of the unit's declarations. */
#ifndef AUTODIFF_CONTRACTS_H
#define AUTODIFF_CONTRACTS_H

#include "gcc.h"

/* Handlers, for `refcounted` and for the attributes of functions. */
tree handle_refcounted(tree *node, tree name, tree arguments, int flags, bool *is_dropped);
tree handle_contract(tree *node, tree name, tree arguments, int flags, bool *is_dropped);

/* Whether any type can be refcounted. */
bool has_refcounted_types();

/* From the function's attributes; null if it has none. */
const Contract *contract_of(Arena *arena, tree function);

/* Of a struct. */
bool is_refcounted(tree type);

#endif
