/* Which parameters of a function are differentiated, and the signatures of its derivatives. */
#ifndef AUTODIFF_SIGNATURE_H
#define AUTODIFF_SIGNATURE_H

#include "gcc.h"

enum Mode { MODE_TANGENT, MODE_ADJOINT, MODE_COUNT };

struct Parameter {
  std::string name; /* empty if it has none */
  tree type;
  bool is_listed;
};

using Parameters = std::vector<Parameter>;

struct Signature {
  Parameters parameters;
  tree result_type;
  ResultRole result;

  bool has_mode(Mode mode) const
  {
    return mode == MODE_TANGENT || result != RESULT_POINTS_TO_FLOAT;
  }
};

/* One `differentiable`, or another attribute that ends in such a list, as written. */
struct AttributeUse {
  location_t location;
  tree list;       /* its arguments */
  tree parameters; /* the PARM_DECLs of the declarator that it is on, or null */
  const char *attribute = "differentiable";
};

/* False after an error. */
bool read_signature(tree function, const AttributeUse &use, Signature *signature);
/* The same, with no parameter listed. */
bool read_unlisted_signature(tree function, const AttributeUse &use, Signature *signature);
/* As `export` and `import` take it. False, with no error, if it can have no entry points. */
bool read_library_signature(tree function, Signature *signature);
/* Adds fix-its that list one more parameter in all of a function's attributes, which must agree; or adds none. */
void propose_listing(rich_location *message, tree function_name, const Signature &signature,
                     const std::vector<AttributeUse> &uses, const char *name);
bool list_the_same(const Signature &one, const Signature &other);
/* Takes the names that a chain of PARM_DECLs has. */
void adopt_names(Signature *signature, tree parameters);
/* All have distinct names. */
Parameters derivative_parameters(const Signature &signature, Mode mode);
tree derivative_type(const Signature &signature, Mode mode);
tree function_type(tree result_type, const Parameters &parameters);
tree shadow_type(tree type, Mode mode);
tree pointer_to(tree target);
tree qualify(tree type, int qualifiers);
/* Whether one argument of a list is the name or the position of this one of the parameters. */
bool is_named_by(const Parameters &parameters, const Parameter &parameter, tree argument);

#endif
