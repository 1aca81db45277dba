/* The functions that the user declares with `derivative_of`. */
#ifndef AUTODIFF_NAMED_H
#define AUTODIFF_NAMED_H

#include "signature.h"

struct Named {
  tree decl = NULL_TREE;
  tree primal = NULL_TREE;
  tree source = NULL_TREE; /* what is differentiated: the primal, or a function that calls it. Null if another unit's */
  location_t location;     /* of the first declaration with the attribute */
  bool is_in_main_file = false;
  bool is_shared = false; /* other units may define it too, and the linker keeps one copy */

  unsigned mode = 0; /* its place in passes/modes.def */
  unsigned lanes = 0;
  unsigned format = 0;       /* of a sparse matrix, as support/format.h has it */
  std::vector<size_t> order; /* the indices of the listed parameters, as they were written */
  Signature signature;       /* the primal's */

  tree result_type = NULL_TREE;
  Parameters parameters;
  std::vector<unsigned> positions;  /* of the primal's parameters among those, from 1 */
  tree parameter_decls = NULL_TREE; /* kept here because GCC drops those of a function that has no body */
};

/* The valid ones, in the order of their attributes, once the unit has been parsed. */
extern std::vector<Named> named_derivatives;

void register_named(const char *plugin_name);
tree handle_derivative_of(tree *node, tree name, tree arguments, int flags, bool *is_dropped);
/* Call after finish_declarations. */
void finish_named();
/* Whether the unit has derivatives of this function, by either attribute. */
bool is_primal(tree function);
/* Whether it has any. */
bool has_derivatives();

/* named_signature.cc. Reads one attribute, and then checks the declaration against it. False after an error. */
bool read_mode(Named *named, const AttributeUse &use);
bool check_signature(Named *named);

/* named_lanes.cc. The one real type that all the scalars in a type have, or null. */
tree sole_real(tree type);
/* The type of a shadow in lanes, for data of this type: the user's own, which may be null, if that is right. */
tree lanes_pointer(tree data, unsigned lanes, tree declared);
/* How a struct's shadow in lanes is laid out, unless the user's type has that right. Empty for other data. */
std::string lanes_advice(tree data, unsigned lanes, tree declared);

/* named_forward.cc. Defines a static function that only calls the primal. */
tree define_forwarder(const Named &named);

#endif
