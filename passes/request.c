#include "request.h"

enum {
#define MODE(name, arguments) MODE_##name,
#include "modes.def"
#undef MODE
};

bool is_one_sweep(const Request *request)
{
  return request->mode == MODE_tangent || request->mode == MODE_adjoint;
}
