/* Declares f_tangent and f_adjoint while the unit is parsed, and checks the user's own declarations of them.

   An attribute's handler sees a declaration that is not yet merged with earlier ones, and that is freed when it is.
   So functions are known here by name, and an attribute normally waits for the end of its declaration. One on a
   definition cannot wait, since the body may call the derivatives. */
#include "declare.h"

#include "c-front-end.h"
#include "header.h"

std::vector<Differentiable> differentiables;

namespace {

/* Roots of the garbage collector, both lists. */
tree kept_trees;
tree recent_parameters; /* the PARM_DECLs since the last other declaration, latest first */

const ggc_root_tab roots[] = {
    {&kept_trees, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
    {&recent_parameters, 1, sizeof(tree), gt_ggc_mx_tree_node, gt_pch_nx_tree_node},
    LAST_GGC_ROOT_TAB,
};

std::multimap<tree, AttributeUse> waiting_uses;        /* by the function's name */
std::map<tree, size_t> by_primal;                      /* from a name to its place in `differentiables` */
std::map<tree, std::pair<size_t, Mode>> by_derivative; /* likewise */
tree function_being_defined;                           /* only to compare with: it may have been freed */

/* The adjoint that a function does not have, as it returns a pointer. The user may define a function of that name. */
struct AbsentAdjoint {
  tree primal_name;
  location_t mention = UNKNOWN_LOCATION; /* its first prototype or call */
  bool is_defined = false;
};

std::map<std::string, AbsentAdjoint> absent_adjoints;

/* A user's prototype of a derivative is neither redundant nor at odds with ours in how it spells arrays. */
class RedeclarationWarnings {
  std::vector<std::pair<int *, int>> saved;

public:
  void mute()
  {
    if (saved.empty())
      for (int *flag : {&warn_redundant_decls, &warn_array_parameter, &warn_vla_parameter})
        saved.emplace_back(flag, std::exchange(*flag, 0));
  }

  void restore()
  {
    for (auto [flag, value] : saved)
      *flag = value;
    saved.clear();
  }
} redeclaration_warnings;

bool is_function(tree decl)
{
  return decl && TREE_CODE(decl) == FUNCTION_DECL && TREE_CODE(TREE_TYPE(decl)) == FUNCTION_TYPE;
}

bool at_file_scope()
{
  return lang_hooks.decls.global_bindings_p();
}

/* Checking the user's declarations */

void reject_definition(const Differentiable &function, tree decl)
{
  auto_diagnostic_group group;
  error_at(DECL_SOURCE_LOCATION(decl), "%qD cannot be defined here: the plugin defines it", decl);
  inform(function.location, "%qE is declared %<differentiable%> here", function.name);
}

bool check_prototype(const Differentiable &function, Mode mode, tree decl, bool has_right_linkage)
{
  if (is_function(decl) && has_right_linkage &&
      lang_hooks.types_compatible_p(TREE_TYPE(decl), function.derivatives[mode].type))
    return true;
  auto_diagnostic_group group;
  error_at(DECL_SOURCE_LOCATION(decl), "wrong declaration of %qD; the right one is %qs", decl,
           spell_prototype(function, mode).c_str());
  inform(function.location, "%qE is declared %<differentiable%> here", function.name);
  return false;
}

bool check_earlier_declaration(const Differentiable &function, Mode mode, tree decl)
{
  if (!is_function(decl) || !has_definition(decl))
    return check_prototype(function, mode, decl, TREE_PUBLIC(decl) == function.is_public);
  reject_definition(function, decl);
  return false;
}

/* `decl` is about to be merged with ours. After an error the two are made to agree, or GCC would give a second. */
void check_later_declaration(Differentiable &function, Mode mode, tree decl)
{
  tree ours = function.derivatives[mode].decl;
  bool is_definition = decl == function_being_defined;
  if (function.is_valid && is_definition) {
    reject_definition(function, decl);
    function.is_valid = false;
  } else if (function.is_valid) {
    function.is_valid = check_prototype(function, mode, decl, TREE_PUBLIC(decl) || !function.is_public);
  }
  if (!function.is_valid) {
    TREE_TYPE(ours) = TREE_TYPE(decl);
    TREE_PUBLIC(decl) = TREE_PUBLIC(ours);
    if (is_definition && DECL_INITIAL(ours) == error_mark_node)
      DECL_INITIAL(ours) = NULL_TREE;
  }
  if (!is_definition)
    redeclaration_warnings.mute();
}

void note_mention(tree decl)
{
  auto found = is_function(decl) ? absent_adjoints.find(IDENTIFIER_POINTER(DECL_NAME(decl))) : absent_adjoints.end();
  if (found == absent_adjoints.end())
    return;
  AbsentAdjoint &adjoint = found->second;
  adjoint.is_defined |= decl == function_being_defined || has_definition(decl);
  if (adjoint.mention == UNKNOWN_LOCATION)
    adjoint.mention = DECL_SOURCE_LOCATION(decl);
}

void reject_absent_adjoints()
{
  for (const auto &[name, adjoint] : absent_adjoints)
    if (adjoint.mention != UNKNOWN_LOCATION && !adjoint.is_defined)
      error_at(adjoint.mention,
               "%qE has no adjoint, since its result points to floating-point data; use its tangent, or "
               "differentiate a function that calls it",
               adjoint.primal_name);
}

/* No plugin event comes between building a declaration and merging it, but this hook of the target does. */
void (*insert_target_attributes)(tree, tree *);

void before_merging(tree decl, tree *attributes)
{
  insert_target_attributes(decl, attributes);
  note_mention(decl);
  if (!is_function(decl) || (!at_file_scope() && (decl == function_being_defined || !TREE_PUBLIC(decl))))
    return;
  auto found = by_derivative.find(DECL_NAME(decl));
  if (found == by_derivative.end())
    return;
  auto [index, mode] = found->second;
  if (decl != differentiables[index].derivatives[mode].decl)
    check_later_declaration(differentiables[index], mode, decl);
}

/* Declaring */

tree bind_function(const Differentiable &function, tree name, tree type)
{
  tree earlier = identifier_global_value(name);
  tree decl = build_decl(function.location, FUNCTION_DECL, name, type);
  DECL_EXTERNAL(decl) = 1;
  TREE_PUBLIC(decl) = function.is_public;
  if (at_file_scope()) {
    redeclaration_warnings.mute();
    decl = lang_hooks.decls.pushdecl(decl);
    redeclaration_warnings.restore();
  } else if (earlier) {
    decl = earlier;
  } else {
    c_bind(function.location, decl, true);
    TREE_PUBLIC(decl) = function.is_public;
  }
  TREE_USED(decl) = 1;
  if (!function.is_public)
    DECL_INITIAL(decl) = error_mark_node; /* or GCC finds it "used but never defined" */
  return keep_tree(decl);
}

void declare_derivative(size_t index, Mode mode, tree result_type)
{
  Differentiable &function = differentiables[index];
  Derivative &derivative = function.derivatives[mode];
  tree name = derivative_name(function, mode), earlier = identifier_global_value(name);
  derivative.type = keep_tree(function.is_valid ? derivative_type(function.signature, mode)
                                                : build_function_type(result_type, NULL_TREE));
  if (earlier && !(function.is_valid && check_earlier_declaration(function, mode, earlier)))
    return;
  derivative.decl = bind_function(function, name, derivative.type);
  by_derivative[name] = {index, mode};
}

void withhold_adjoint(const Differentiable &function)
{
  tree name = derivative_name(function, MODE_ADJOINT);
  absent_adjoints[IDENTIFIER_POINTER(name)].primal_name = function.name;
  note_mention(identifier_global_value(name));
}

void add_differentiable(tree decl, const AttributeUse &use)
{
  Differentiable function;
  tree earlier = identifier_global_value(DECL_NAME(decl));
  function.name = DECL_NAME(decl);
  function.location = use.location;
  function.uses = {use};
  function.is_public = TREE_PUBLIC(decl) && (!is_function(earlier) || TREE_PUBLIC(earlier));
  function.is_valid = read_signature(decl, use, &function.signature);
  if (function.is_valid) {
    keep_tree(function.signature.result_type);
    for (const Parameter &parameter : function.signature.parameters)
      keep_tree(parameter.type);
  }

  size_t index = by_primal[function.name] = differentiables.size();
  differentiables.push_back(function);
  for (Mode mode : {MODE_TANGENT, MODE_ADJOINT})
    if (!function.is_valid || function.signature.has_mode(mode))
      declare_derivative(index, mode, TREE_TYPE(TREE_TYPE(decl)));
    else
      withhold_adjoint(function);
}

void check_agreement(Differentiable &function, tree decl, const AttributeUse &use)
{
  function.uses.push_back(use);
  Signature signature;
  if (!function.is_valid || !read_signature(decl, use, &signature) || list_the_same(function.signature, signature))
    return;
  auto_diagnostic_group group;
  error_at(use.location, "%<differentiable%> selects other parameters of %qD than it did before", decl);
  inform(function.location, "%qD was first declared %<differentiable%> here", decl);
}

void apply_use(tree decl, const AttributeUse &use, bool is_nested)
{
  auto known = by_primal.find(DECL_NAME(decl));
  if (is_nested)
    error_at(use.location,
             "nested function %qD cannot be %<differentiable%>; put the attribute on a function at "
             "file scope",
             decl);
  else if (by_derivative.count(DECL_NAME(decl)))
    error_at(use.location, "derivative %qD cannot be %<differentiable%>; call it from a function that is", decl);
  else if (known != by_primal.end())
    check_agreement(differentiables[known->second], decl, use);
  else
    add_differentiable(decl, use);
}

void apply_waiting_uses(tree decl, bool is_nested)
{
  auto [first, end] = waiting_uses.equal_range(DECL_NAME(decl));
  for (auto use = first; use != end; ++use)
    apply_use(decl, use->second, is_nested);
  waiting_uses.erase(first, end);
}

void apply_before_body(tree decl)
{
  if (decl == function_being_defined && prototype_p(TREE_TYPE(decl)))
    apply_waiting_uses(decl, !at_file_scope());
}

bool have_types(tree parameters, tree types)
{
  for (; parameters && types; parameters = DECL_CHAIN(parameters), types = TREE_CHAIN(types))
    if (TREE_TYPE(parameters) != TREE_VALUE(types))
      return false;
  return !parameters && types && VOID_TYPE_P(TREE_VALUE(types));
}

/* The parameters in the declarator just parsed, which may also hold those of function pointers. */
tree declarator_parameters(tree decl)
{
  tree found = NULL_TREE, result = TREE_TYPE(TREE_TYPE(decl));
  while (POINTER_TYPE_P(result))
    result = TREE_TYPE(result);
  for (tree link = recent_parameters; link; link = TREE_CHAIN(link))
    if (have_types(TREE_VALUE(link), TYPE_ARG_TYPES(TREE_TYPE(decl)))) {
      found = TREE_VALUE(link);
      if (TREE_CODE(result) != FUNCTION_TYPE) /* whose parameters would follow the function's own */
        break;
    }
  return found;
}

void copy_linkage(tree primal, tree derivative)
{
  if (!TREE_PUBLIC(primal))
    return;
  DECL_WEAK(derivative) |= DECL_WEAK(primal);
  if (!DECL_VISIBILITY_SPECIFIED(derivative)) {
    DECL_VISIBILITY(derivative) = DECL_VISIBILITY(primal);
    DECL_VISIBILITY_SPECIFIED(derivative) = DECL_VISIBILITY_SPECIFIED(primal);
  }
}

/* Any declaration may add to what is known of the primal. */
void update_primal(Differentiable &function, tree decl)
{
  if (function.primal != decl)
    function.primal = keep_tree(decl);
  if (function.is_valid &&
      (flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE || lookup_attribute("returns_twice", DECL_ATTRIBUTES(decl)))) {
    error_at(DECL_SOURCE_LOCATION(decl), "%qD cannot be %<differentiable%>: it returns twice", decl);
    function.is_valid = false;
  }
  for (const Derivative &derivative : function.derivatives)
    if (derivative.decl && DECL_WEAK(decl))
      DECL_WEAK(derivative.decl) = TREE_PUBLIC(derivative.decl);
}

void finish_function_declaration(tree decl)
{
  bool is_nested = decl_function_context(decl) != NULL_TREE;
  apply_waiting_uses(decl, is_nested);
  if (is_nested || by_derivative.count(DECL_NAME(decl)))
    return;
  /* An attribute that no handler saw came from a precompiled header. */
  tree attribute = lookup_attribute("differentiable", DECL_ATTRIBUTES(decl));
  if (attribute && !by_primal.count(DECL_NAME(decl)))
    add_differentiable(decl, {DECL_SOURCE_LOCATION(decl), TREE_VALUE(attribute), NULL_TREE});
  auto known = by_primal.find(DECL_NAME(decl));
  if (known != by_primal.end())
    update_primal(differentiables[known->second], decl);
}

void on_start_function(void *data, void *)
{
  function_being_defined = static_cast<tree>(data);
  if (is_function(function_being_defined))
    apply_before_body(function_being_defined);
}

void on_finish_declaration(void *data, void *)
{
  tree decl = static_cast<tree>(data);
  function_being_defined = NULL_TREE;
  redeclaration_warnings.restore();
  if (!decl || TREE_CODE(decl) == FIELD_DECL)
    return;
  recent_parameters = TREE_CODE(decl) == PARM_DECL ? tree_cons(NULL_TREE, decl, recent_parameters) : NULL_TREE;
  if (is_function(decl))
    finish_function_declaration(decl);
}

/* After parsing */

void finish_derivative(Differentiable &function, Mode mode)
{
  Derivative &derivative = function.derivatives[mode];
  tree decl = derivative.decl;
  if (has_definition(decl) || lookup_attribute("alias", DECL_ATTRIBUTES(decl)))
    return reject_definition(function, decl);
  /* A user's prototype may have brought in array lengths, and promises that do not hold for shadows. */
  TREE_TYPE(decl) = derivative.type;
  TREE_READONLY(decl) = DECL_PURE_P(decl) = 0;
  copy_linkage(function.primal, decl);
  if (has_definition(function.primal)) {
    DECL_SOURCE_LOCATION(decl) = DECL_SOURCE_LOCATION(function.primal);
    DECL_ARGUMENTS(decl) = derivative.parameters =
        keep_tree(build_parameters(derivative_parameters(function.signature, mode), decl));
    describe_for_debugger(decl);
  }
}

/* No event tells of a definition in a precompiled header, and it is too late now to find its derivatives. */
void reject_precompiled_definitions()
{
  for (cgraph_node *node = symtab->first_defined_function(); node; node = symtab->next_defined_function(node))
    if (lookup_attribute("differentiable", DECL_ATTRIBUTES(node->decl)) && !by_primal.count(DECL_NAME(node->decl)))
      error_at(DECL_SOURCE_LOCATION(node->decl),
               "%<differentiable%> function %qD is defined in a precompiled header; redeclare it after the header",
               node->decl);
}

} // namespace

tree build_parameters(const Parameters &parameters, tree derivative)
{
  tree chain = NULL_TREE;
  for (const Parameter &parameter : parameters) {
    tree name = parameter.name.empty() ? NULL_TREE : get_identifier(parameter.name.c_str());
    tree decl = build_decl(DECL_SOURCE_LOCATION(derivative), PARM_DECL, name, parameter.type);
    DECL_ARG_TYPE(decl) = parameter.type;
    DECL_CONTEXT(decl) = derivative;
    TREE_USED(decl) = DECL_READ_P(decl) = 1;
    DECL_CHAIN(decl) = chain;
    chain = decl;
  }
  return nreverse(chain);
}

/* GCC cannot inline a function that it did not describe before the IPA passes, and it describes only definitions. */
void describe_for_debugger(tree derivative)
{
  tree initial = std::exchange(DECL_INITIAL(derivative), error_mark_node);
  DECL_EXTERNAL(derivative) = 0;
  debug_hooks->early_global_decl(derivative);
  DECL_EXTERNAL(derivative) = 1;
  DECL_INITIAL(derivative) = initial;
}

/* An old-style definition may take as `float` what its prototype passes as `double`. */
void check_definition(tree primal, const Signature &signature)
{
  if (POINTER_SIZE != 64)
    return error_at(DECL_SOURCE_LOCATION(primal), "cannot differentiate %qD: the target must have 64-bit pointers",
                    primal);
  tree decl = DECL_ARGUMENTS(primal);
  for (const Parameter &parameter : signature.parameters) {
    if (!decl || TYPE_MODE(TREE_TYPE(decl)) != TYPE_MODE(parameter.type))
      return error_at(DECL_SOURCE_LOCATION(primal),
                      "the parameters of %<differentiable%> function %qD must have the types in its prototype", primal);
    decl = DECL_CHAIN(decl);
  }
}

tree keep_tree(tree node)
{
  kept_trees = tree_cons(NULL_TREE, node, kept_trees);
  return node;
}

tree derivative_name(const Differentiable &function, Mode mode)
{
  std::string name = IDENTIFIER_POINTER(function.name);
  return get_identifier((name + (mode == MODE_TANGENT ? "_tangent" : "_adjoint")).c_str());
}

bool has_definition(tree function)
{
  cgraph_node *node = cgraph_node::get(function);
  return node && node->definition && !node->alias;
}

void note_differentiable(tree decl, tree list)
{
  AttributeUse use = {DECL_SOURCE_LOCATION(decl), keep_tree(list), keep_tree(declarator_parameters(decl))};
  waiting_uses.emplace(DECL_NAME(decl), use);
  apply_before_body(decl);
}

void finish_declarations()
{
  targetm.insert_attributes = insert_target_attributes;
  reject_absent_adjoints();
  if (seen_error())
    return;
  reject_precompiled_definitions();
  for (Differentiable &function : differentiables) {
    adopt_names(&function.signature, DECL_ARGUMENTS(function.primal));
    if (has_definition(function.primal))
      check_definition(function.primal, function.signature);
    for (Mode mode : {MODE_TANGENT, MODE_ADJOINT})
      if (function.derivatives[mode].decl)
        finish_derivative(function, mode);
  }
}

void register_declarations(const char *plugin_name)
{
  register_callback(plugin_name, PLUGIN_REGISTER_GGC_ROOTS, nullptr, const_cast<ggc_root_tab *>(roots));
  register_callback(plugin_name, PLUGIN_START_PARSE_FUNCTION, on_start_function, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, on_finish_declaration, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_DECL, on_finish_declaration, nullptr);
  insert_target_attributes = std::exchange(targetm.insert_attributes, before_merging);
}
