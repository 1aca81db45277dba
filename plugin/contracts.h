/* What the ownership attributes and the loaded models say of the unit's declarations. */
#ifndef AUTODIFF_CONTRACTS_H
#define AUTODIFF_CONTRACTS_H

#include "gcc.h"

/* Handlers, for `refcounted` and for the attributes of functions. */
tree handle_refcounted(tree *node, tree name, tree arguments, int flags, bool *is_dropped);
tree handle_contract(tree *node, tree name, tree arguments, int flags, bool *is_dropped);

/* Loads a built-in model or a file, or reports why not. */
void add_model(const char *name);
bool has_models();

/* Whether any type can be refcounted. */
bool has_refcounted_types();

/* From the function's attributes, or else from a model; null if it has neither. */
const Contract *contract_of(Arena *arena, tree function);

/* While this is not null, these functions have these contracts, no other has one, and no type is refcounted. */
extern const std::map<tree, const Contract *> *only_contracts;

/* Of a struct. */
bool is_refcounted(tree type);

/* What the models alone say. */
bool is_modelled_function(tree function);
TypeFacts modelled_facts(tree type);
bool is_immortal(tree variable);

#endif
