/* The unit's functions, variables and literals as the IR's symbols. */
#ifndef AUTODIFF_SYMBOLS_H
#define AUTODIFF_SYMBOLS_H

#include "types.h"

/* For a function, a static variable, a CONST_DECL or a string. */
Symbol *symbol_for(tree object);

/* Whether the unit has the function in SSA form. */
bool has_body(tree decl);

/* The types of a function's parameters in C, not counting a static chain. */
void collect_parameter_types(tree fndecl, vec<tree> &types);

/* Whether it is a call of a hook that -finstrument-functions added. */
bool is_profiling_hook(const gimple *statement);

/* Whether the program itself takes the function's address. */
bool is_address_taken(cgraph_node *node);

/* Whether the unit can tell that this math function ran, by reading errno or signgam. */
bool is_observable(const MathFunction *math);

/* The function that gives errno's address, if the unit reads errno and this math function may set it; else null. */
tree errno_finder_for(const MathFunction *math);

/* What lift_variadic.cc has made of a variadic function. */
struct PackedForm {
  bool is_decided;
  Function *function; /* or null */
};

PackedForm *packed_form_entry(const Function *function);

#endif
