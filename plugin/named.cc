/* Collects the uses of `derivative_of`, and decides which unit defines each.

   All checks wait for the end of parsing, since the primal may be defined later, and may itself be a derivative. */
#include "named.h"

#include "declare.h"

std::vector<Named> named_derivatives;

namespace {

/* An attribute's handler sees a declaration that is freed when it is merged, so functions are known by name. */
struct Declared {
  tree decl = NULL_TREE;
  std::vector<AttributeUse> uses;
};

std::vector<Declared> declared;
std::map<tree, size_t> by_name;

bool is_in_main_file(location_t location)
{
  const line_map_ordinary *map = nullptr;
  linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, &map);
  return map && MAIN_FILE_P(map);
}

tree primal_in(tree arguments)
{
  tree primal = arguments ? TREE_VALUE(arguments) : NULL_TREE;
  if (primal && TREE_CODE(primal) == ADDR_EXPR)
    primal = TREE_OPERAND(primal, 0);
  return primal && TREE_CODE(primal) == FUNCTION_DECL ? primal : NULL_TREE;
}

void on_finish_declaration(void *data, void *)
{
  tree decl = static_cast<tree>(data);
  if (!decl || TREE_CODE(decl) != FUNCTION_DECL || !lookup_attribute("derivative_of", DECL_ATTRIBUTES(decl)))
    return;
  auto found = by_name.find(DECL_NAME(decl));
  if (found == by_name.end())
    return;
  declared[found->second].decl = keep_tree(decl);
  if (!TREE_PUBLIC(decl) && !DECL_INITIAL(decl))
    DECL_INITIAL(decl) = error_mark_node; /* or GCC finds it "used but never defined" */
}

const Differentiable *differentiable_with(tree derivative)
{
  for (const Differentiable &function : differentiables)
    for (const Derivative &each : function.derivatives)
      if (each.decl == derivative)
        return &function;
  return nullptr;
}

bool check_declaration(tree decl, location_t location)
{
  if (has_definition(decl) || lookup_attribute("alias", DECL_ATTRIBUTES(decl)))
    error_at(DECL_SOURCE_LOCATION(decl), "%qD cannot be defined here: the plugin defines it", decl);
  else if (const Differentiable *function = differentiable_with(decl))
    error_at(location, "%qD is a derivative of %<differentiable%> function %qE already; choose another name", decl,
             function->name);
  else if (lookup_attribute("differentiable", DECL_ATTRIBUTES(decl)))
    error_at(location, "derivative %qD cannot be %<differentiable%>; name it in another %<derivative_of%>", decl);
  else
    return true;
  return false;
}

bool check_primal(tree primal, const AttributeUse &use)
{
  if (!primal && !(use.list && TREE_VALUE(use.list) == error_mark_node))
    error_at(use.location, "%<derivative_of%> takes a function first, as in %<derivative_of(f, \"tangent\")%>");
  else if (primal && decl_function_context(primal))
    error_at(use.location, "nested function %qD can have no derivative; name a function at file scope", primal);
  else if (primal && flags_from_decl_or_type(primal) & ECF_RETURNS_TWICE)
    error_at(use.location, "%qD can have no derivative: it returns twice", primal);
  else
    return primal != NULL_TREE;
  return false;
}

bool read_use(Named *named, const AttributeUse &use)
{
  named->primal = primal_in(use.list);
  named->location = use.location;
  return check_primal(named->primal, use) && read_mode(named, use);
}

bool agree(const Named &a, const Named &b)
{
  return a.primal == b.primal && a.mode == b.mode && a.lanes == b.lanes && a.format == b.format && a.order == b.order &&
         list_the_same(a.signature, b.signature);
}

bool read_uses(Named *named, const std::vector<AttributeUse> &uses)
{
  if (!read_use(named, uses[0]))
    return false;
  for (const AttributeUse &use : uses) {
    Named other;
    named->is_in_main_file |= is_in_main_file(use.location);
    if (!read_use(&other, use))
      return false;
    if (agree(*named, other))
      continue;
    auto_diagnostic_group group;
    error_at(use.location, "%<derivative_of%> makes %qD another derivative than it did before", named->decl);
    inform(named->location, "%qD was first declared here", named->decl);
    return false;
  }
  return true;
}

const Named *named_with(tree decl)
{
  auto found = std::find_if(named_derivatives.begin(), named_derivatives.end(),
                            [decl](const Named &named) { return named.decl == decl; });
  return found == named_derivatives.end() ? nullptr : &*found;
}

bool is_own_primal(const Named &named)
{
  const Named *link = &named;
  for (size_t steps = 0; link && steps < named_derivatives.size(); steps++)
    if ((link = named_with(link->primal)) == &named)
      return true;
  return false;
}

/* A header only declares a public derivative, or each file that includes it would have to be able to make it. */
bool is_wanted_here(const Named &named)
{
  return named.is_in_main_file || (!TREE_PUBLIC(named.decl) && TREE_USED(named.decl));
}

/* The function with a body that `function` is, or is a derivative of; null if the unit has none. */
tree root_body(tree function)
{
  if (const Named *named = named_with(function))
    return root_body(named->primal);
  if (const Differentiable *primal = differentiable_with(function))
    return root_body(primal->primal);
  return has_definition(function) ? function : NULL_TREE;
}

void choose_source(Named &named)
{
  tree root = root_body(named.primal);
  if (root)
    named.source = named.primal;
  else if (is_wanted_here(named))
    named.source = define_forwarder(named);
  TREE_USED(named.decl) = 1;
  if (root && DECL_WEAK(root) && TREE_PUBLIC(named.decl))
    DECL_WEAK(named.decl) = 1;
  named.is_shared = TREE_PUBLIC(named.decl) && (!root || DECL_EXTERNAL(root));
}

void prepare_definition(Named &named)
{
  tree decl = named.decl;
  /* The user's prototype may have brought in array lengths, and promises that do not hold for shadows. */
  TREE_TYPE(decl) = function_type(named.result_type, named.parameters);
  TREE_READONLY(decl) = DECL_PURE_P(decl) = 0;
  if (!named.source)
    return;
  if (has_definition(named.source))
    check_definition(named.source, named.signature);
  DECL_ARGUMENTS(decl) = named.parameter_decls = keep_tree(build_parameters(named.parameters, decl));
  describe_for_debugger(decl);
}

} // namespace

tree handle_derivative_of(tree *node, tree name, tree arguments, int, bool *is_dropped)
{
  if (TREE_CODE(*node) != FUNCTION_DECL) {
    error_at(DECL_SOURCE_LOCATION(*node), "%qE applies only to functions", name);
    *is_dropped = true;
    return NULL_TREE;
  }
  auto [entry, is_new] = by_name.emplace(DECL_NAME(*node), declared.size());
  if (is_new)
    declared.emplace_back();
  /* The list has the names that the primal's parameters have now; its definition may give them others. */
  tree primal = primal_in(arguments), parameters = primal ? DECL_ARGUMENTS(primal) : NULL_TREE;
  declared[entry->second].uses.push_back(
      {DECL_SOURCE_LOCATION(*node), keep_tree(arguments), keep_tree(parameters), "derivative_of"});
  return NULL_TREE;
}

void finish_named()
{
  for (const Declared &each : declared) {
    Named named;
    named.decl = each.decl;
    if (named.decl && check_declaration(named.decl, each.uses[0].location) && read_uses(&named, each.uses) &&
        check_signature(&named))
      named_derivatives.push_back(named);
  }
  for (const Named &named : named_derivatives)
    if (is_own_primal(named))
      error_at(named.location, "%qD cannot be a derivative of itself", named.decl);
  if (seen_error())
    return;
  for (Named &named : named_derivatives) {
    choose_source(named);
    prepare_definition(named);
  }
}

bool is_primal(tree function)
{
  return lookup_attribute("differentiable", DECL_ATTRIBUTES(function)) ||
         std::any_of(named_derivatives.begin(), named_derivatives.end(),
                     [function](const Named &named) { return named.source == function; });
}

bool has_derivatives()
{
  return !differentiables.empty() || !named_derivatives.empty();
}

void register_named(const char *plugin_name)
{
  register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, on_finish_declaration, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_DECL, on_finish_declaration, nullptr);
}
