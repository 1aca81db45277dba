/* Works out signatures from C types. This runs while parsing: under -flto, GCC later forgets what pointers point to. */
#include "signature.h"

#include "attribute_text.h"
#include "c-front-end.h"
#include "types.h"

#include "intl.h"
#include "spellcheck.h"

namespace {

/* What a type says about floating-point data. */
struct Contents {
  bool holds_float = false, points_to_float = false;
  bool has_decimal = false;
  bool has_unknown = false; /* it reaches `void` or an incomplete struct */
  bool points_to_struct = false;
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
  points_to_struct |= is_behind_pointer;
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
    if (!is_plain_handle(type))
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

tree unqualified(tree type)
{
  return qualify(type, TYPE_UNQUALIFIED);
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

/* Reading the attribute */

/* A definition in the old style has parameters and no prototype. */
bool read_parameters(tree function, const AttributeUse &use, Signature *signature)
{
  location_t location = use.location;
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
    error_at(location, "%qs needs the parameters of %qD; declare it with a prototype", use.attribute, function);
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

bool can_be_listed(const Parameter &parameter)
{
  Contents contents(parameter.type);
  return !contents.has_decimal && (contents.has_float() || contents.has_unknown);
}

std::string as_string(const std::string &name)
{
  return '"' + name + '"';
}

/* A parameter's name in quotes, or its position. */
std::string describe(const Parameters &parameters, const Parameter &parameter)
{
  return parameter.name.empty() ? std::to_string(&parameter - parameters.data() + 1)
                                : open_quote + parameter.name + close_quote;
}

bool list_parameter(const Parameters &parameters, Parameter &parameter, rich_location *location)
{
  Contents contents(parameter.type);
  std::string name = describe(parameters, parameter);
  if (contents.has_decimal)
    error_at(location, "parameter %s has decimal floating-point data, which cannot be differentiated", name.c_str());
  else if (!can_be_listed(parameter))
    error_at(location,
             "cannot differentiate with respect to parameter %s: its type %qT has no floating-point data; "
             "remove it from the list",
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
      rich_location message(line_table, location);
      if (!list_parameter(parameters, parameter, &message))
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

/* The name, of those that the list could gain, that is close to `name` and closer than any other. Null if none is. */
const char *intended_name(const Parameters &parameters, tree list, const char *name)
{
  auto_vec<const char *> candidates;
  for (const Parameter &parameter : parameters) {
    bool is_open = !parameter.name.empty() && can_be_listed(parameter);
    for (tree link = list; link; link = TREE_CHAIN(link))
      is_open &= !is_named_by(parameters, parameter, TREE_VALUE(link));
    if (is_open)
      candidates.safe_push(parameter.name.c_str());
  }
  const char *closest = find_closest_string(name, &candidates);
  for (const char *other : candidates)
    if (closest && other != closest && get_edit_distance(name, other) == get_edit_distance(name, closest))
      return nullptr;
  return closest;
}

void reject_name(tree function, const Parameters &parameters, const AttributeUse &use, unsigned index, const char *name)
{
  const char *intended = intended_name(parameters, use.list, name);
  if (!intended)
    return error_at(use.location, "%qD has no parameter named %qs", function, name);
  rich_location message(line_table, use.location);
  AttributeText(DECL_NAME(function), use.location, use.list).replace_argument(&message, index, as_string(intended));
  error_at(&message, "%qD has no parameter named %qs; did you mean %qs?", function, name, intended);
}

void reject_argument(tree function, const Parameters &parameters, const AttributeUse &use, unsigned index)
{
  tree argument = TREE_VALUE(chain_index(index, use.list));
  STRIP_NOPS(argument);
  if (TREE_CODE(argument) == STRING_CST)
    reject_name(function, parameters, use, index, TREE_STRING_POINTER(argument));
  else if (TREE_CODE(argument) == INTEGER_CST)
    error_at(use.location, "%qD has no parameter %E; it has %u, counted from 1", function, argument,
             unsigned(parameters.size()));
  else if (argument != error_mark_node)
    error_at(use.location, "%qs takes the positions of parameters, or their names as strings", use.attribute);
}

bool list_by_arguments(tree function, Parameters &parameters, const AttributeUse &use)
{
  unsigned index = 0;
  for (tree link = use.list; link; link = TREE_CHAIN(link), index++) {
    auto found = std::find_if(parameters.begin(), parameters.end(), [&](const Parameter &parameter) {
      return is_named_by(parameters, parameter, TREE_VALUE(link));
    });
    if (found == parameters.end()) {
      reject_argument(function, parameters, use, index);
      return false;
    }
    /* Removing the only argument would leave the bare form, which lists more. */
    rich_location message(line_table, use.location);
    if (!can_be_listed(*found) && TREE_CHAIN(use.list))
      AttributeText(DECL_NAME(function), use.location, use.list).remove_argument(&message, index);
    if (!list_parameter(parameters, *found, &message))
      return false;
  }
  return true;
}

} // namespace

tree qualify(tree type, int qualifiers)
{
  return c_build_qualified_type(type, qualifiers, NULL_TREE, 0);
}

tree pointer_to(tree target)
{
  return c_build_pointer_type ? c_build_pointer_type(target) : build_pointer_type(target);
}

tree shadow_type(tree type, Mode mode)
{
  if (mode == MODE_TANGENT)
    return type;
  return POINTER_TYPE_P(type) ? rebuild(type, TYPE_QUAL_CONST) : pointer_to(type);
}

bool is_named_by(const Parameters &parameters, const Parameter &parameter, tree argument)
{
  STRIP_NOPS(argument);
  if (TREE_CODE(argument) == STRING_CST)
    return !parameter.name.empty() && parameter.name == TREE_STRING_POINTER(argument);
  return tree_fits_uhwi_p(argument) && tree_to_uhwi(argument) - 1 == size_t(&parameter - parameters.data());
}

bool read_unlisted_signature(tree function, const AttributeUse &use, Signature *signature)
{
  if (!read_parameters(function, use, signature) || !read_result(function, use.location, signature))
    return false;
  adopt_names(signature, DECL_ARGUMENTS(function));
  adopt_names(signature, use.parameters);
  return true;
}

bool read_signature(tree function, const AttributeUse &use, Signature *signature)
{
  if (!read_unlisted_signature(function, use, signature))
    return false;
  return use.list ? list_by_arguments(function, signature->parameters, use)
                  : list_by_type(signature->parameters, use.location);
}

/* A struct may be complete in one unit and not in another, so what it holds cannot count. */
static bool may_point_to_float(const Contents &contents)
{
  return contents.points_to_float || contents.has_unknown || contents.points_to_struct;
}

/* An old-style definition may take as `float` what its callers pass as `double`. */
static bool is_passed_as_declared(tree function, const Signature &signature)
{
  tree decl = DECL_ARGUMENTS(function);
  for (auto parameter = signature.parameters.begin(); decl && parameter != signature.parameters.end(); ++parameter) {
    tree type = TREE_TYPE(decl), passed = prototype_p(TREE_TYPE(function)) ? parameter->type : DECL_ARG_TYPE(decl);
    if (SCALAR_FLOAT_TYPE_P(type) && TYPE_MODE(type) != TYPE_MODE(passed))
      return false;
    decl = DECL_CHAIN(decl);
  }
  return true;
}

bool read_library_signature(tree function, Signature *signature)
{
  tree type = TREE_TYPE(function), result = TREE_TYPE(type);
  Contents returned(result);
  if (stdarg_p(type) || (!prototype_p(type) && !DECL_INITIAL(function)) || returned.has_decimal ||
      !COMPLETE_OR_VOID_TYPE_P(result) || !read_parameters(function, {}, signature))
    return false;
  signature->result_type = unqualified(result);
  signature->result = may_point_to_float(returned) ? RESULT_POINTS_TO_FLOAT
                      : returned.holds_float       ? RESULT_HOLDS_FLOAT
                                                   : RESULT_CONSTANT;
  for (Parameter &parameter : signature->parameters) {
    Contents contents(parameter.type);
    if (!COMPLETE_TYPE_P(parameter.type))
      return false;
    parameter.is_listed = !contents.has_decimal && (contents.holds_float || may_point_to_float(contents));
  }
  return is_passed_as_declared(function, *signature);
}

/* By name, unless the declaration has no name for it, or its list starts with a position. */
static std::string spell_in_list(const AttributeUse &use, size_t index)
{
  tree parameter = chain_index(index, use.parameters);
  bool is_by_name = parameter && DECL_NAME(parameter) && !(use.list && TREE_CODE(TREE_VALUE(use.list)) == INTEGER_CST);
  return is_by_name ? as_string(IDENTIFIER_POINTER(DECL_NAME(parameter))) : std::to_string(index + 1);
}

void propose_listing(rich_location *message, tree function_name, const Signature &signature,
                     const std::vector<AttributeUse> &uses, const char *name)
{
  const Parameters &all = signature.parameters;
  auto added = std::find_if(all.begin(), all.end(), [&](const Parameter &parameter) { return parameter.name == name; });
  auto is_found = [&](const AttributeUse &use) {
    return AttributeText(function_name, use.location, use.list).is_found();
  };
  if (added == all.end() || added->is_listed || !can_be_listed(*added) ||
      !std::all_of(uses.begin(), uses.end(), is_found))
    return;
  for (const AttributeUse &use : uses) {
    std::string text;
    for (auto parameter = all.begin(); parameter != all.end(); ++parameter)
      if (parameter == added || (parameter->is_listed && !use.list))
        text += (text.empty() ? "" : ", ") + spell_in_list(use, parameter - all.begin());
    AttributeText(function_name, use.location, use.list).append_arguments(message, text);
  }
}

bool list_the_same(const Signature &one, const Signature &other)
{
  return std::equal(one.parameters.begin(), one.parameters.end(), other.parameters.begin(), other.parameters.end(),
                    [](const Parameter &left, const Parameter &right) { return left.is_listed == right.is_listed; });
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

tree function_type(tree result_type, const Parameters &parameters)
{
  std::vector<tree> types;
  for (const Parameter &parameter : parameters)
    types.push_back(parameter.type);
  return build_function_type_array(result_type, types.size(), types.data());
}

tree derivative_type(const Signature &signature, Mode mode)
{
  return function_type(signature.result_type, derivative_parameters(signature, mode));
}
