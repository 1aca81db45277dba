/* The bridge between GIMPLE and the IR: all that the rest of the plugin may call. */
#ifndef AUTODIFF_BRIDGE_H
#define AUTODIFF_BRIDGE_H

#include "gcc.h"

/* Around one run of the IPA pass. */
void bridge_begin(Module *module);
void bridge_end();

/* One Function for each declaration, with or without a body. An alias gives its target's. */
Function *function_for(tree fndecl);

/* Host::lift. */
void lift_function(Function *function);

/* Host::vector_bytes. */
unsigned vector_bytes(const Function *function);

/* Prints the differentiable functions and all that they reach, as lifted. It calls bridge_begin and bridge_end itself.
 */
void dump_lifted(const Host *host);

/* Defines all of them and leaves them in SSA form, as the user's are. That runs GCC's passes, which may collect any
   tree that no root reaches. */
struct Lowered {
  tree decl;
  const Function *function;
};
std::vector<Lowered> lower_functions(FunctionList functions);

/* Whether it is a struct, a union, a complex number or a vector. */
bool is_passed_by_address(tree type);

#endif
