/* Works out signatures from C types. This runs while parsing: under -flto, GCC later forgets what pointers point to. */
#include "signature.h"

#include "c-front-end.h"
#include "types.h"

#include "intl.h"

namespace {

/* What a type says about floating-point data. */
struct Contents {
  bool holds_float = false, points_to_float = false;
  bool has_decimal = false;
  bool has_unknown = false; /* it reaches `void` or an incomplete struct */
  std::set<std::pair<tree, bool>> visited;

  explicit Contents(tree type)
  {
    visit(type, false);
  }

  bool has_float() const
  {
    return holds_float || points_to_float;
  }

  void visit(tree type, bool is_behind_pointer);
  void visit_record(tree record, bool is_behind_pointer);
};

void Contents::visit_record(tree record, bool is_behind_pointer)
{
  if (!visited.emplace(record, is_behind_pointer).second)
    return;
  has_unknown |= !COMPLETE_TYPE_P(record);
  for (tree field = TYPE_FIELDS(record); field; field = DECL_CHAIN(field))
    visit(TREE_TYPE(field), is_behind_pointer);
}

void Contents::visit(tree type, bool is_behind_pointer)
{
  switch (TREE_CODE(type)) {
  case REAL_TYPE:
    (is_behind_pointer ? points_to_float : holds_float) = true;
    has_decimal |= DECIMAL_FLOAT_TYPE_P(type);
    break;
  case ARRAY_TYPE:
  case COMPLEX_TYPE:
  case VECTOR_TYPE:
    visit(TREE_TYPE(type), is_behind_pointer);
    break;
  case POINTER_TYPE:
    visit(TREE_TYPE(type), true);
    break;
  case RECORD_TYPE:
  case UNION_TYPE:
    if (!is_stdio_file(type))
      visit_record(TYPE_MAIN_VARIANT(type), is_behind_pointer);
    break;
  case VOID_TYPE:
    has_unknown |= is_behind_pointer;
    break;
  default:
    break;
  }
}

/* Types */

tree qualify(tree type, int qualifiers)
{
  return c_build_qualified_type(type, qualifiers, NULL_TREE, 0);
}

tree unqualified(tree type)
{
  return qualify(type, TYPE_UNQUALIFIED);
}

tree pointer_to(tree target)
{
  return c_build_pointer_type ? c_build_pointer_type(target) : build_pointer_type(target);
}

tree array_of(tree element, tree domain)
{
  return c_build_array_type ? c_build_array_type(element, domain) : build_array_type(element, domain);
}

/* `element[*]`, as the front end builds it. */
tree unspecified_array(tree element)
{
  if (c_build_array_type_unspecified)
    return c_build_array_type_unspecified(element);
  tree array = build_array_type(element, build_range_type(sizetype, size_zero_node, NULL_TREE));
  array = build_distinct_type_copy(array);
  TYPE_SIZE(array) = bitsize_zero_node;
  TYPE_SIZE_UNIT(array) = size_zero_node;
  SET_TYPE_STRUCTURAL_EQUALITY(array);
  IS_VARIABLE_LENGTH(array) = 1;
  return array;
}

/* `type` without these qualifiers at any depth, and with `[*]` for each variable length, since a length names the
   parameters of another function. What needs no change keeps its typedef. */
tree rebuild(tree type, int dropped)
{
  if (TREE_CODE(type) == ARRAY_TYPE) {
    tree element = rebuild(TREE_TYPE(type), dropped), domain = TYPE_DOMAIN(type);
    bool is_variable = domain && TYPE_MAX_VALUE(domain) && TREE_CODE(TYPE_MAX_VALUE(domain)) != INTEGER_CST;
    if (element == TREE_TYPE(type) && !is_variable)
      return type;
    is_variable |= domain && !TYPE_MAX_VALUE(domain) && IS_VARIABLE_LENGTH(type);
    /* The front end expects an array of qualified elements to be a variant of the plain array. */
    tree plain = unqualified(element);
    return qualify(is_variable ? unspecified_array(plain) : array_of(plain, domain),
                   TYPE_QUALS(strip_array_types(element)));
  }
  int qualifiers = TYPE_QUALS(type) & ~dropped;
  if (TREE_CODE(type) == POINTER_TYPE && TREE_CODE(TREE_TYPE(type)) != FUNCTION_TYPE) {
    tree target = rebuild(TREE_TYPE(type), dropped);
    if (target != TREE_TYPE(type))
      type = pointer_to(target);
  }
  return qualifiers == TYPE_QUALS(type) ? type : qualify(type, qualifiers);
}

tree shadow_type(tree type, Mode mode)
{
  if (mode == MODE_TANGENT)
    return type;
  return POINTER_TYPE_P(type) ? rebuild(type, TYPE_QUAL_CONST) : pointer_to(type);
}

/* Reading the attribute */

/* A definition in the old style has parameters and no prototype. */
bool read_parameters(tree function, location_t location, Signature *signature)
{
  tree type = TREE_TYPE(function);
  std::vector<tree> types;
  if (stdarg_p(type)) {
    error_at(location, "variadic function %qD cannot be %<differentiable%>; call it from one that is not", function);
    return false;
  }
  if (prototype_p(type)) {
    for (tree link = TYPE_ARG_TYPES(type); link && !VOID_TYPE_P(TREE_VALUE(link)); link = TREE_CHAIN(link))
      types.push_back(TREE_VALUE(link));
  } else if (DECL_INITIAL(function)) {
    for (tree parameter = DECL_ARGUMENTS(function); parameter; parameter = DECL_CHAIN(parameter))
      types.push_back(TREE_TYPE(parameter));
  } else {
    error_at(location, "%<differentiable%> needs the parameters of %qD; declare it with a prototype", function);
    return false;
  }
  for (tree parameter_type : types) {
    if (parameter_type == error_mark_node)
      return false;
    signature->parameters.push_back({"", unqualified(rebuild(parameter_type, 0)), false});
  }
  return true;
}

bool read_result(tree function, location_t location, Signature *signature)
{
  tree type = TREE_TYPE(TREE_TYPE(function));
  Contents contents(type);
  if (contents.has_decimal) {
    error_at(location, "the result of %qD has decimal floating-point data, which cannot be differentiated", function);
    return false;
  }
  if (!COMPLETE_OR_VOID_TYPE_P(type)) {
    error_at(location, "%<differentiable%> function %qD returns incomplete type %qT; define it first", function, type);
    return false;
  }
  signature->result_type = unqualified(type);
  signature->result = contents.points_to_float ? RESULT_POINTS_TO_FLOAT
                      : contents.holds_float   ? RESULT_HOLDS_FLOAT
                                               : RESULT_CONSTANT;
  return true;
}

/* A parameter's name in quotes, or its position. */
std::string describe(const Parameters &parameters, const Parameter &parameter)
{
  return parameter.name.empty() ? std::to_string(&parameter - parameters.data() + 1)
                                : open_quote + parameter.name + close_quote;
}

bool list_parameter(const Parameters &parameters, Parameter &parameter, location_t location)
{
  Contents contents(parameter.type);
  std::string name = describe(parameters, parameter);
  if (contents.has_decimal)
    error_at(location, "parameter %s has decimal floating-point data, which cannot be differentiated", name.c_str());
  else if (!contents.has_float() && !contents.has_unknown)
    error_at(location, "cannot differentiate with respect to parameter %s: its type %qT has no floating-point data",
             name.c_str(), parameter.type);
  else
    parameter.is_listed = true;
  return parameter.is_listed;
}

bool list_by_type(Parameters &parameters, location_t location)
{
  for (Parameter &parameter : parameters) {
    Contents contents(parameter.type);
    bool is_void_pointer = POINTER_TYPE_P(parameter.type) && VOID_TYPE_P(TREE_TYPE(parameter.type));
    if (contents.has_float()) {
      if (!list_parameter(parameters, parameter, location))
        return false;
    } else if (contents.has_unknown && !is_void_pointer) {
      error_at(location,
               "the type %qT does not tell whether parameter %s reaches floating-point data; list the parameters to "
               "differentiate, as in %<differentiable(1, 3)%>",
               parameter.type, describe(parameters, parameter).c_str());
      return false;
    }
  }
  return true;
}

/* Null after an error. */
Parameter *find_parameter(tree function, Parameters &parameters, tree argument, location_t location)
{
  STRIP_NOPS(argument);
  if (TREE_CODE(argument) == STRING_CST) {
    for (Parameter &parameter : parameters)
      if (!parameter.name.empty() && parameter.name == TREE_STRING_POINTER(argument))
        return &parameter;
    error_at(location, "%qD has no parameter named %qs", function, TREE_STRING_POINTER(argument));
  } else if (TREE_CODE(argument) == INTEGER_CST) {
    if (tree_fits_uhwi_p(argument) && tree_to_uhwi(argument) - 1 < parameters.size())
      return &parameters[tree_to_uhwi(argument) - 1];
    error_at(location, "%qD has no parameter %E; it has %u, counted from 1", function, argument,
             unsigned(parameters.size()));
  } else if (argument != error_mark_node) {
    error_at(location, "%<differentiable%> takes the positions of parameters, or their names as strings");
  }
  return nullptr;
}

bool list_by_arguments(tree function, Parameters &parameters, const AttributeUse &use)
{
  for (tree link = use.list; link; link = TREE_CHAIN(link)) {
    Parameter *parameter = find_parameter(function, parameters, TREE_VALUE(link), use.location);
    if (!parameter || !list_parameter(parameters, *parameter, use.location))
      return false;
  }
  return true;
}

} // namespace

bool read_signature(tree function, const AttributeUse &use, Signature *signature)
{
  if (!read_parameters(function, use.location, signature) || !read_result(function, use.location, signature))
    return false;
  adopt_names(signature, DECL_ARGUMENTS(function));
  adopt_names(signature, use.parameters);
  return use.list ? list_by_arguments(function, signature->parameters, use)
                  : list_by_type(signature->parameters, use.location);
}

void adopt_names(Signature *signature, tree parameters)
{
  Parameters &all = signature->parameters;
  for (size_t i = 0; parameters && i < all.size(); i++, parameters = DECL_CHAIN(parameters)) {
    if (!DECL_NAME(parameters))
      continue;
    std::string name = IDENTIFIER_POINTER(DECL_NAME(parameters));
    /* An earlier declaration may have given this name to another parameter. */
    for (Parameter &other : all)
      if (other.name == name)
        other.name.clear();
    all[i].name = name;
  }
}

Parameters derivative_parameters(const Signature &signature, Mode mode)
{
  std::set<std::string> taken;
  for (const Parameter &parameter : signature.parameters)
    taken.insert(parameter.name);
  auto fresh = [&taken](std::string name) {
    while (!taken.insert(name).second)
      name += '_';
    return name;
  };

  Parameters all;
  unsigned position = 0;
  for (Parameter parameter : signature.parameters) {
    position++;
    if (parameter.name.empty())
      parameter.name = fresh("x" + std::to_string(position));
    all.push_back(parameter);
    if (parameter.is_listed)
      all.push_back({fresh("d" + parameter.name), shadow_type(parameter.type, mode), false});
  }
  if (signature.result != RESULT_CONSTANT && mode == MODE_TANGENT)
    all.push_back({fresh("dresult"), pointer_to(signature.result_type), false});
  else if (signature.result != RESULT_CONSTANT)
    all.push_back({fresh("seed"), signature.result_type, false});
  return all;
}

tree derivative_type(const Signature &signature, Mode mode)
{
  std::vector<tree> types;
  for (const Parameter &parameter : derivative_parameters(signature, mode))
    types.push_back(parameter.type);
  return build_function_type_array(signature.result_type, types.size(), types.data());
}
