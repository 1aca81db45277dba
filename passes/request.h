/* What the plugin asks for. */
#ifndef AUTODIFF_REQUEST_H
#define AUTODIFF_REQUEST_H

#include "ir/ir.h"

/* One function to differentiate. The derivatives are declared, with their origins and types, and have no bodies. */
typedef struct Request {
  Function *primal, *tangent, *adjoint; /* either derivative may be null */
  const ParameterRole *roles;           /* one for each of the primal's IR parameters */
  ResultRole result;
  struct Export *offer;  /* if the two are entry points for other units, the adjoint being the forward half */
  const Function *spare; /* one of the two, which is left undefined rather than refused if rules do not serve it */

  bool is_repeated;         /* the user has had its warnings */
  bool ignores_checkpoints; /* since the adjoint is to be differentiated */

  /* For `derivative_of`, in place of the two derivatives. */
  Function *named;
  Function *reverse;      /* if `adjoint` is only the forward half, which returns what this takes */
  unsigned mode;          /* its place in modes.def */
  const Rules *declared;  /* the types of the primal's parameters; it has no functions */
  unsigned lanes;         /* of a tangent in several directions; otherwise zero */
  unsigned *lanes_used;   /* if not null, a plain tangent will do where there can be no lanes; this is then set to 1 */
  unsigned input, output; /* of a matrix, among the primal's IR parameters */
  unsigned format;        /* of a sparse one, as support/format.h has it */
  bool is_structural;     /* the tangent finds a pattern, so it skips nothing for a factor that is zero */
  struct Trace *trace;    /* if it is a traced one too */
} Request;

/* Whether it is for a plain tangent or adjoint, under any name. */
bool is_one_sweep(const Request *request);

#endif
