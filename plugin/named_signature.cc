/* What each mode of `derivative_of` takes in the attribute, and the parameters that it has. */
#include "declare.h"
#include "header.h"
#include "named.h"

#include "spellcheck.h"

#include "../support/format.h"

namespace {

/* Under its usual name, for messages and headers. */
tree size_type()
{
  static tree type;
  if (!type) {
    type = keep_tree(build_variant_type_copy(size_type_node));
    TYPE_NAME(type) = build_decl(BUILTINS_LOCATION, TYPE_DECL, get_identifier("size_t"), type);
    DECL_ORIGINAL_TYPE(TYPE_NAME(type)) = size_type_node;
  }
  return type;
}

/* Builds the parameters of one derivative. */
class Signer {
public:
  explicit Signer(Named &derivative) : named(derivative), signature(derivative.signature)
  {
    for (const Parameter &parameter : signature.parameters)
      taken.insert(parameter.name);
  }

  Named &named;
  const Signature &signature;
  std::string advice; /* for a declaration that turns out to be wrong */

  void add(std::string name, tree type)
  {
    while (!taken.insert(name).second)
      name += '_';
    named.parameters.push_back({name, keep_tree(type), false});
  }

  /* Adds the primal's parameters, and lets `follow` add what comes after each listed one. */
  template <typename Follow> void add_primals(Follow follow)
  {
    for (Parameter parameter : signature.parameters) {
      if (parameter.name.empty())
        add("x" + std::to_string(named.positions.size() + 1), parameter.type);
      else
        named.parameters.push_back(parameter);
      parameter.name = named.parameters.back().name;
      named.positions.push_back(named.parameters.size());
      if (parameter.is_listed)
        follow(parameter);
    }
  }

  /* The type that the user gave to the parameter that is added next, or null. */
  tree declared_type() const
  {
    tree link = chain_index(named.parameters.size(), TYPE_ARG_TYPES(TREE_TYPE(named.decl)));
    return link ? TREE_VALUE(link) : NULL_TREE;
  }

  void add_lanes(const std::string &name, tree data)
  {
    if (advice.empty())
      advice = lanes_advice(data, named.lanes, declared_type());
    add(name, lanes_pointer(data, named.lanes, declared_type()));
  }

  /* What the arrays of a matrix are made of. */
  tree real() const
  {
    return sole_real(TREE_TYPE(signature.parameters[named.order[0]].type));
  }

  /* Whether the parameter that was added last is named in the list after its first place. */
  bool is_output() const
  {
    return std::count(named.order.begin() + 1, named.order.end(), named.positions.size() - 1);
  }

  void add_seed()
  {
    if (signature.result == RESULT_HOLDS_FLOAT)
      add("seed", signature.result_type);
  }

  /* A pattern's two arrays, or the addresses of pointers to them. Their integers are the user's, if those will do. */
  void add_pattern(bool is_found)
  {
    tree index = declared_type();
    while (index && POINTER_TYPE_P(index))
      index = TREE_TYPE(index);
    int bits = index && TREE_CODE(index) == INTEGER_TYPE ? TYPE_PRECISION(index) : 0;
    index = bits == 32 || bits == 64 ? index : integer_type_node;
    named.format |= bits == 64 ? HAS_WIDE_INDICES : 0;
    tree array = pointer_to(qualify(index, is_found ? TYPE_UNQUALIFIED : TYPE_QUAL_CONST));
    for (const char *name : {"starts", "indices"})
      add(name, is_found ? pointer_to(array) : array);
  }

  void add_sparse_matrix()
  {
    add_pattern(false);
    add("values", pointer_to(real()));
    add("plan", pointer_to(ptr_type_node));
    add("fits", pointer_to(integer_type_node));
  }

  bool needs_adjoint() const
  {
    if (!signature.has_mode(MODE_ADJOINT))
      error_at(named.location,
               "%qD has no adjoint, since its result points to floating-point data; use its tangent, or "
               "differentiate a function that calls it",
               named.primal);
    return signature.has_mode(MODE_ADJOINT);
  }

private:
  std::set<std::string> taken;
};

/* Each of these is false after an error. */

bool sign_tangent(Signer &signer)
{
  signer.add_primals([&](const Parameter &listed) { signer.add("d" + listed.name, listed.type); });
  if (signer.signature.result != RESULT_CONSTANT)
    signer.add("dresult", pointer_to(signer.signature.result_type));
  return true;
}

void add_adjoint_shadows(Signer &signer)
{
  signer.add_primals(
      [&](const Parameter &listed) { signer.add("d" + listed.name, shadow_type(listed.type, MODE_ADJOINT)); });
}

bool sign_adjoint(Signer &signer)
{
  add_adjoint_shadows(signer);
  signer.add_seed();
  return signer.needs_adjoint();
}

bool sign_record(Signer &signer)
{
  add_adjoint_shadows(signer);
  signer.add("record", pointer_to(ptr_type_node));
  return signer.needs_adjoint();
}

bool sign_discard(Signer &signer)
{
  signer.named.result_type = void_type_node;
  signer.add("record", ptr_type_node);
  return signer.needs_adjoint();
}

bool sign_pullback(Signer &signer)
{
  bool has_adjoint = sign_discard(signer);
  signer.add_seed();
  return has_adjoint;
}

bool sign_tangents(Signer &signer)
{
  signer.add_primals([&](const Parameter &listed) {
    bool is_pointer = POINTER_TYPE_P(listed.type);
    signer.add_lanes("d" + listed.name, is_pointer ? TREE_TYPE(listed.type) : qualify(listed.type, TYPE_QUAL_CONST));
  });
  if (signer.signature.result != RESULT_CONSTANT)
    signer.add_lanes("dresult", signer.signature.result_type);
  return true;
}

bool sign_hessian_vector(Signer &signer)
{
  signer.add_primals([&](const Parameter &listed) {
    signer.add(listed.name + "_direction", listed.type);
    signer.add(listed.name + "_gradient", shadow_type(listed.type, MODE_ADJOINT));
    signer.add(listed.name + "_product", shadow_type(listed.type, MODE_ADJOINT));
  });
  signer.add_seed();
  return signer.needs_adjoint();
}

void add_jacobian_arrays(Signer &signer)
{
  signer.add_primals([&](const Parameter &listed) { signer.add(listed.name + "_length", size_type()); });
}

void add_hessian_arrays(Signer &signer)
{
  signer.add_primals([&](const Parameter &listed) {
    signer.add(listed.name + "_length", size_type());
    if (signer.is_output())
      signer.add(listed.name + "_weights", pointer_to(qualify(signer.real(), TYPE_QUAL_CONST)));
  });
  signer.add_seed();
}

bool sign_jacobian(Signer &signer)
{
  add_jacobian_arrays(signer);
  signer.add("jacobian", pointer_to(signer.real()));
  signer.add("row_stride", size_type());
  signer.add("column_stride", size_type());
  return true;
}

bool sign_hessian(Signer &signer)
{
  add_hessian_arrays(signer);
  signer.add("hessian", pointer_to(signer.real()));
  signer.add("stride", size_type());
  return signer.needs_adjoint();
}

bool sign_jacobian_pattern(Signer &signer)
{
  add_jacobian_arrays(signer);
  signer.add_pattern(true);
  return true;
}

bool sign_sparse_jacobian(Signer &signer)
{
  add_jacobian_arrays(signer);
  signer.add_sparse_matrix();
  return true;
}

bool sign_hessian_pattern(Signer &signer)
{
  add_hessian_arrays(signer);
  signer.add_pattern(true);
  return signer.needs_adjoint();
}

bool sign_sparse_hessian(Signer &signer)
{
  add_hessian_arrays(signer);
  signer.add_sparse_matrix();
  return signer.needs_adjoint();
}

/* The table */

enum Arguments {
  TAKES_LIST = 0,                  /* as `differentiable` does */
  TAKES_LANES = 1 << 0,            /* their number, and then such a list */
  TAKES_INPUT = 1 << 1,            /* an array, and then any others */
  TAKES_INPUT_AND_OUTPUT = 1 << 2, /* two arrays, and then any others */
  TAKES_FORMAT = 1 << 3,           /* before those */
  TAKES_NOTHING = 1 << 4
};

const struct {
  const char *name;
  unsigned arguments;
  bool (*sign)(Signer &);
} modes[] = {
#define MODE(name, arguments) {#name, arguments, sign_##name},
#include "modes.def"
#undef MODE
};

/* Takes the next of the attribute's arguments. Null if there is none. */
tree next_argument(tree *list)
{
  tree argument = *list ? TREE_VALUE(std::exchange(*list, TREE_CHAIN(*list))) : NULL_TREE;
  if (argument)
    STRIP_NOPS(argument);
  return argument;
}

bool read_mode_name(Named *named, tree argument)
{
  if (!argument || TREE_CODE(argument) != STRING_CST) {
    error_at(named->location,
             "%<derivative_of%> takes a mode after the function, as in %<derivative_of(%D, "
             "\"tangent\")%>",
             named->primal);
    return false;
  }
  const char *name = TREE_STRING_POINTER(argument);
  auto nearest = std::min_element(std::begin(modes), std::end(modes), [name](const auto &left, const auto &right) {
    return get_edit_distance(name, left.name) < get_edit_distance(name, right.name);
  });
  named->mode = nearest - modes;
  if (strcmp(nearest->name, name) == 0)
    return true;
  error_at(named->location, "%<derivative_of%> has no mode %qs; did you mean %qs?", name, nearest->name);
  return false;
}

bool read_lanes(Named *named, tree argument)
{
  enum { MOST_LANES = 16 };
  HOST_WIDE_INT lanes = argument && tree_fits_shwi_p(argument) ? tree_to_shwi(argument) : 0;
  named->lanes = lanes;
  if (lanes > 1 && lanes <= MOST_LANES && pow2p_hwi(lanes))
    return true;
  error_at(named->location, "mode %qs takes the number of directions next, which is 2, 4, 8 or 16",
           modes[named->mode].name);
  return false;
}

bool read_format(Named *named, tree argument)
{
  const char *name = argument && TREE_CODE(argument) == STRING_CST ? TREE_STRING_POINTER(argument) : "";
  named->format = strcmp(name, "csr") == 0 ? IS_BY_ROWS : 0;
  if (named->format || strcmp(name, "csc") == 0)
    return true;
  error_at(named->location,
           "mode %qs takes the format next, which is %<\"csc\"%> for compressed columns or "
           "%<\"csr\"%> for compressed rows",
           modes[named->mode].name);
  return false;
}

bool is_matrix_real(tree real)
{
  for (tree usual : {float_type_node, double_type_node, long_double_type_node})
    if (real && TYPE_MODE(real) == TYPE_MODE(usual) && TYPE_PRECISION(real) <= 80)
      return true;
  return false;
}

bool check_array(const Named &named, size_t place)
{
  const char *mode = modes[named.mode].name;
  unsigned position = named.order[place] + 1;
  tree type = named.signature.parameters[position - 1].type, first = named.signature.parameters[named.order[0]].type;
  tree real = POINTER_TYPE_P(type) ? sole_real(TREE_TYPE(type)) : NULL_TREE;
  if (!is_matrix_real(real))
    error_at(named.location,
             "mode %qs lists only arrays of %<float%>, %<double%> or %<long double%>, and parameter "
             "%u of %qD has type %qT",
             mode, position, named.primal, type);
  else if (real != sole_real(TREE_TYPE(first)))
    error_at(named.location, "mode %qs lists arrays of one type, and parameter %u of %qD has %qT rather than %qT", mode,
             position, named.primal, real, sole_real(TREE_TYPE(first)));
  else if (place > 1 && std::count(named.order.begin(), named.order.begin() + place, position - 1))
    error_at(named.location,
             "parameter %u of %qD is listed twice; an input that is an output too comes first and "
             "second",
             position, named.primal);
  else if (place > 0 && TYPE_READONLY(strip_array_types(TREE_TYPE(type))))
    error_at(named.location, "parameter %u of %qD points to %<const%>, so it is no output; mode %qs takes one input",
             position, named.primal, mode);
  else
    return true;
  return false;
}

bool read_arrays(Named *named, tree list)
{
  const Parameters &parameters = named->signature.parameters;
  while (tree argument = next_argument(&list))
    for (const Parameter &parameter : parameters)
      if (is_named_by(parameters, parameter, argument))
        named->order.push_back(&parameter - parameters.data());
  for (size_t place = 0; place < named->order.size(); place++)
    if (!check_array(*named, place))
      return false;
  bool needs_output =
      modes[named->mode].arguments & TAKES_INPUT_AND_OUTPUT || named->signature.result != RESULT_HOLDS_FLOAT;
  if (named->order.size() > needs_output)
    return true;
  error_at(named->location,
           needs_output ? "mode %qs needs a list: the input of %qD, its output, and any work arrays"
                        : "mode %qs needs a list: the input of %qD, and any arrays that it writes",
           modes[named->mode].name, named->primal);
  return false;
}

} // namespace

bool read_mode(Named *named, const AttributeUse &use)
{
  AttributeUse rest = use;
  next_argument(&rest.list);
  if (!read_mode_name(named, next_argument(&rest.list)))
    return false;
  unsigned arguments = modes[named->mode].arguments;
  if (arguments & TAKES_NOTHING && rest.list) {
    error_at(named->location, "mode %qs takes no list; give that to the mode %qs", modes[named->mode].name, "record");
    return false;
  }
  if (arguments & TAKES_NOTHING)
    return read_unlisted_signature(named->primal, rest, &named->signature);
  if (arguments & TAKES_FORMAT && !read_format(named, next_argument(&rest.list)))
    return false;
  if (arguments & TAKES_LANES && !read_lanes(named, next_argument(&rest.list)))
    return false;
  bool has_arrays = arguments & (TAKES_INPUT | TAKES_INPUT_AND_OUTPUT);
  return read_signature(named->primal, rest, &named->signature) && (!has_arrays || read_arrays(named, rest.list));
}

bool check_signature(Named *named)
{
  Signer signer(*named);
  named->result_type = keep_tree(named->signature.result_type);
  for (const Parameter &parameter : named->signature.parameters)
    keep_tree(parameter.type);
  if (!modes[named->mode].sign(signer))
    return false;
  tree type = TREE_TYPE(named->decl);
  if (prototype_p(type) && lang_hooks.types_compatible_p(type, function_type(named->result_type, named->parameters)))
    return true;
  auto_diagnostic_group group;
  error_at(named->location, "wrong declaration of %qD; the right one is %qs", named->decl,
           spell_prototype(*named).c_str());
  if (!signer.advice.empty())
    inform(named->location, "%s", signer.advice.c_str());
  return false;
}
