/* Derivatives by name. Each mode is made of tangents and adjoints, which it asks derive.c for. */
#ifndef AUTODIFF_MODES_H
#define AUTODIFF_MODES_H

#include "derive.h"

/* Gives `request->named` a body, or reports why not. */
void make_named(const Request *request, Supplier *supplier);

/* second.c. Makes `product` the tangent of the adjoint, in so many lanes if that is not zero. */
void derive_second(const Request *request, Supplier *supplier, Function *product, unsigned lanes);

#define MODE(name, arguments) void make_##name(const Request *request, Supplier *supplier);
#include "modes.def"
#undef MODE

#endif
