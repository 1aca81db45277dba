/* Choose among the modes, and make those that are one tangent or one adjoint. */
#include "modes/modes.h"

void make_tangent(const Request *request, Supplier *supplier)
{
  Request plain = *request;
  plain.tangent = request->named;
  derive(&plain, supplier);
}

void make_adjoint(const Request *request, Supplier *supplier)
{
  Request plain = *request;
  plain.adjoint = request->named;
  derive(&plain, supplier);
}

void make_tangents(const Request *request, Supplier *supplier)
{
  make_tangent(request, supplier);
}

static void (*const makers[])(const Request *, Supplier *) = {
#define MODE(name, arguments) make_##name,
#include "modes.def"
#undef MODE
};

void make_named(const Request *request, Supplier *supplier)
{
  makers[request->mode](request, supplier);
}
