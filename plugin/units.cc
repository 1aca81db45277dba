/* The signatures are read before the first IPA pass, which under -flto forgets what pointers point to. */
#include "units.h"

#include "bridge.h"
#include "declare.h"
#include "link_notes.h"
#include "options.h"
#include "roles.h"
#include "types.h"

#include <fnmatch.h>

namespace {

struct Crossing {
  tree decl;
  Signature signature;
  bool is_light;
};

std::vector<Crossing> exports, imports, callbacks;
std::vector<Function *> imported_functions;

const char *name_of(tree decl)
{
  return IDENTIFIER_POINTER(DECL_NAME(decl));
}

/* Only a pattern can take in a system header's function. */
bool matches(const std::vector<const char *> &patterns, tree decl)
{
  return std::any_of(patterns.begin(), patterns.end(), [decl](const char *pattern) {
    return pattern ? fnmatch(pattern, name_of(decl), 0) == 0 : !DECL_IN_SYSTEM_HEADER(decl) || has_definition(decl);
  });
}

bool can_cross(tree decl)
{
  return TREE_PUBLIC(decl) && DECL_NAME(decl) && !DECL_ARTIFICIAL(decl) && !MAIN_NAME_P(DECL_NAME(decl)) &&
         !(flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE) &&
         !lookup_attribute("no_derivative", DECL_ATTRIBUTES(decl)) && POINTER_SIZE == 64;
}

void keep_types(const Signature &signature)
{
  keep_tree(signature.result_type);
  for (const Parameter &parameter : signature.parameters)
    keep_tree(parameter.type);
}

/* A header's prototype is the sign that other files are meant to call it. */
bool has_attributed_prototype(const Differentiable &function)
{
  return std::any_of(function.uses.begin(), function.uses.end(), [&](const AttributeUse &use) {
    return LOCATION_LOCUS(use.location) != LOCATION_LOCUS(DECL_SOURCE_LOCATION(function.primal));
  });
}

void consider(tree decl, const Differentiable *attributed)
{
  bool is_defined = has_definition(decl);
  if (!can_cross(decl) || (is_defined && DECL_EXTERNAL(decl)) || (!is_defined && fndecl_built_in_p(decl)))
    return;
  bool is_matched = matches(is_defined ? options.exports : options.imports, decl);
  Signature by_type;
  if ((!attributed && !is_matched) || !read_library_signature(decl, &by_type))
    return;
  keep_types(by_type);
  std::vector<Crossing> &list = is_defined ? exports : imports;
  if (attributed) {
    Signature listed = attributed->signature;
    listed.result = by_type.result;
    list.push_back({keep_tree(decl), listed, !is_matched && !has_attributed_prototype(*attributed)});
  }
  /* Callers that have the attribute and callers that have only `import` are both served. */
  if (!attributed || (is_defined && is_matched && !list_the_same(by_type, attributed->signature)))
    list.push_back({keep_tree(decl), by_type, false});
}

/* An inline definition or a weak declaration need have no address. */
void consider_callback(tree decl)
{
  Signature by_type;
  if ((has_definition(decl) ? DECL_EXTERNAL(decl) : DECL_WEAK(decl)) || DECL_STATIC_CHAIN(decl) ||
      (flags_from_decl_or_type(decl) & ECF_RETURNS_TWICE) || POINTER_SIZE != 64 ||
      !read_library_signature(decl, &by_type))
    return;
  keep_types(by_type);
  callbacks.push_back({keep_tree(decl), by_type, false});
}

void find_crossings(void *, void *)
{
  if (seen_error() || (differentiables.empty() && options.exports.empty() && options.imports.empty()))
    return;
  std::map<tree, const Differentiable *> attributed;
  for (const Differentiable &function : differentiables)
    if (function.is_valid)
      attributed[function.name] = &function;
  cgraph_node *node;
  FOR_EACH_FUNCTION(node)
  {
    auto found = attributed.find(DECL_NAME(node->decl));
    if (!node->alias && !(flag_whole_program && node->definition))
      consider(node->decl, found == attributed.end() ? nullptr : found->second);
    if (node->address_taken && !(options.exports.empty() && options.imports.empty()))
      consider_callback(node->decl);
  }
  std::reverse(exports.begin(), exports.end());
}

Request make_offer(Module *module, const Crossing &crossing, bool is_callback)
{
  Request request = {};
  request.offer = arena_new(&module->arena, Export);
  Rules *entries = request.offer->entries = make_rules(module, crossing.signature);
  request.offer->is_light = crossing.is_light;
  request.primal = function_for(crossing.decl);
  if (is_callback)
    request.primal = wrap_callback(request.primal, request.offer);
  declare_entry_points(request.primal, entries);
  request.tangent = entries->tangent;
  request.adjoint = entries->forward;
  request.roles = entries->roles;
  request.result = entries->result;
  return request;
}

} // namespace

void register_units(const char *plugin_name)
{
  register_callback(plugin_name, PLUGIN_ALL_IPA_PASSES_START, find_crossings, nullptr);
}

bool has_exports()
{
  return !exports.empty() || !callbacks.empty();
}

void import_functions(Module *module, const std::vector<Request> &requests)
{
  std::set<const Function *> derivatives;
  for (const Request &request : requests)
    derivatives.insert({request.tangent, request.adjoint, request.named});
  for (const Crossing &crossing : imports) {
    /* It goes with the last function that called it. */
    Function *function = cgraph_node::get(crossing.decl) ? function_for(crossing.decl) : nullptr;
    if (!function || function->rules || derivatives.count(function))
      continue;
    Rules *rules = make_rules(module, crossing.signature);
    rules->is_imported = true;
    declare_entry_points(function, rules);
    function->rules = rules;
    imported_functions.push_back(function);
  }
}

void request_exports(Module *module, std::vector<Request> *requests)
{
  for (const Crossing &crossing : exports)
    requests->push_back(make_offer(module, crossing, false));
  for (const Crossing &crossing : callbacks)
    if (cgraph_node::get(crossing.decl))
      requests->push_back(make_offer(module, crossing, true));
}

/* There is a reason if the marker is to be missing. */
static void offer_marker(const Request &request, const char *marker, const char *reason)
{
  if (reason)
    explain_missing_marker(marker, reason);
  else
    define_marker(marker, tree_of(request.primal->symbol->origin));
}

void write_link_notes(const std::vector<Request> &requests)
{
  for (const Request &request : requests) {
    const Export *offer = request.offer;
    if (!offer || offer->callback)
      continue;
    offer_marker(request, marker_name(request.primal, offer->entries), offer->reason);
    if (!offer->reason)
      offer_marker(request, repeatable_marker_name(request.primal, offer->entries), offer->unrepeatable);
  }
  for (const Function *function : imported_functions) {
    if (is_required(function->rules) || is_wished_for(function))
      name_marker(marker_name(function, function->rules), is_required(function->rules));
    if (must_be_repeatable(function))
      name_marker(repeatable_marker_name(function, function->rules), true);
  }
  for (const Differentiable &function : differentiables)
    demand_agreement(function);
}
