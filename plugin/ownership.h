/* The pass that checks ownership. It only reports, and changes no code. */
#ifndef AUTODIFF_PLUGIN_OWNERSHIP_H
#define AUTODIFF_PLUGIN_OWNERSHIP_H

#include "bridge.h"

/* Call after parsing, before GCC drops what nothing uses. */
void prepare_ownership();
opt_pass *make_ownership_pass();

/* Under -fchecking these run the checker on our own work. A finding is our fault. */

/* On a unit that had no finding before its closures were specialized. */
void check_specialized_ownership();
/* On derivatives, with the contracts of their support code and no others. */
void check_generated_ownership(const std::vector<Lowered> &lowered);

/* ownership_traits.cc: all but describe_function and the two that report. */
void add_traits(OwnershipHost *host);
Pointees declared_pointees(Arena *arena, tree function, tree type);
const Shape *pointee_of(tree type);
/* Where the user wrote the outermost macro, if it comes from one. */
location_t outside_macros(location_t location);

#endif
