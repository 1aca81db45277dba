/* The passes that specialize closures, shared by the closure*.cc files. */
#ifndef AUTODIFF_PLUGIN_CLOSURES_H
#define AUTODIFF_PLUGIN_CLOSURES_H

#include "symbols.h"

/* closures.cc. A derivative needs trampolines gone, and must not depend on the level of optimization; so one pass
   does just that before differentiating, and the other does all the rest afterwards. */
opt_pass *make_trampoline_pass();
opt_pass *make_closure_pass();

/* closure_traits.cc */
extern const ClosureHost closure_host;

/* Where a call of a built-in function fills in a trampoline, or gives its address. */
struct Trampoline {
  tree nested, frame; /* a declaration, or null for any other statement; and a reference */
  int64_t offset;
  bool is_filled;
};

/* Returns the functions that mention one. Unless all are understood, trampoline_in finds none. */
std::vector<cgraph_node *> find_trampolines();
Trampoline trampoline_in(const gimple *statement);
int64_t trampoline_offset(tree nested);
unsigned count_statements(cgraph_node *node);

/* closure_edit.cc */
/* Returns whether anything changed. */
bool apply_closure_plan(const ClosurePlan &plan);

#endif
