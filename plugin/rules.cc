/* Gathers the rules while the unit is parsed, and checks them together at its end, since they may come in any order.

   GCC folds and rewrites the calls of its built-in functions from the parser on. So one that gets a rule stops being
   built in, until the derivatives are about to be made. */
#include "rules.h"

#include "bridge.h"
#include "c-front-end.h"
#include "declare.h"
#include "named.h"
#include "roles.h"
#include "rule_signature.h"

namespace {

/* One attribute. */
struct RuleUse {
  RuleKind kind;
  tree rule, function;
  AttributeUse use;
};

std::vector<RuleUse> uses;
std::set<tree> seen_attributes;
std::vector<RuleSet> rule_sets;
std::map<tree, size_t> by_function; /* its place in `rule_sets` */
std::vector<tree> involved;
std::map<tree, built_in_function> built_ins;

/* The parser turns a call of one of these into operators, and leaves no trace of it. */
const char *const operator_names[] = {"fabs",   "fabsf", "fabsl", "creal", "crealf", "creall", "cimag", "cimagf",
                                      "cimagl", "conj",  "conjf", "conjl", "carg",   "cargf",  "cargl"};
std::set<tree> used_operators;

/* It marks a function that has a rule, and outlasts a precompiled header. The space keeps it from the user. */
constexpr char ruled_mark[] = "autodiff ruled";

void note_used_operators()
{
  for (const char *name : operator_names) {
    tree identifier = maybe_get_identifier(name), decl = identifier ? identifier_global_value(identifier) : NULL_TREE;
    if (decl && TREE_CODE(decl) == FUNCTION_DECL && TREE_USED(decl) && fndecl_built_in_p(decl))
      used_operators.insert(decl);
  }
}

bool check_function(tree rule, tree attribute, tree function)
{
  location_t location = DECL_SOURCE_LOCATION(rule);
  if (function == error_mark_node)
    return false;
  if (!function || TREE_CODE(function) != FUNCTION_DECL)
    error_at(location, "%qE takes the name of a function, and then perhaps a list of its parameters", attribute);
  else if (decl_function_context(function) || (decl_function_context(rule) && !DECL_EXTERNAL(rule)))
    error_at(location, "a nested function can neither have a rule nor be one");
  else if (DECL_NAME(function) == DECL_NAME(rule))
    error_at(location, "%qD cannot be its own rule", rule);
  else if (stdarg_p(TREE_TYPE(function)))
    error_at(location, "variadic function %qD cannot have a rule; call it from one that is not", function);
  else if (flags_from_decl_or_type(function) & ECF_RETURNS_TWICE)
    error_at(location, "%qD cannot have a rule: it returns twice", function);
  else if (used_operators.count(function))
    error_at(location, "GCC has already replaced calls of %qD; declare this rule before the first", function);
  else
    return true;
  return false;
}

void stop_folding(tree function)
{
  if (!fndecl_built_in_p(function, BUILT_IN_NORMAL))
    return;
  built_ins[keep_tree(function)] = DECL_FUNCTION_CODE(function);
  set_decl_built_in_function(function, NOT_BUILT_IN, 0);
}

void resume_folding()
{
  for (auto [function, code] : built_ins)
    set_decl_built_in_function(function, BUILT_IN_NORMAL, code);
}

/* By now the declaration has been merged with earlier ones. */
void on_finish_declaration(void *data, void *)
{
  tree decl = static_cast<tree>(data);
  if (!decl || TREE_CODE(decl) != FUNCTION_DECL)
    return;
  for (RuleKind kind : {RULE_TANGENT, RULE_FORWARD, RULE_PULLBACK})
    for (tree each = DECL_ATTRIBUTES(decl); (each = lookup_attribute(rule_attributes[kind], each));
         each = TREE_CHAIN(each))
      if (tree arguments = TREE_VALUE(each); seen_attributes.insert(keep_tree(arguments)).second) {
        TREE_USED(decl) = 1;
        uses.push_back({kind,
                        keep_tree(decl),
                        TREE_VALUE(arguments),
                        {DECL_SOURCE_LOCATION(decl), TREE_CHAIN(arguments), NULL_TREE, rule_attributes[kind]}});
      }
}

void on_finish_function(void *data, void *)
{
  on_finish_declaration(data, nullptr);
  note_used_operators();
}

void reject_list(const RuleUse &use, location_t other)
{
  auto_diagnostic_group group;
  error_at(use.use.location, "%qs selects other parameters of %qD than an earlier attribute", use.use.attribute,
           use.function);
  inform(other, "that attribute is here");
}

/* With no list of its own, a rule of a differentiable function has that function's. */
bool read_list(const RuleUse &use, Signature *signature)
{
  auto own = std::find_if(differentiables.begin(), differentiables.end(),
                          [&](const Differentiable &each) { return each.primal == use.function && each.is_valid; });
  if (own != differentiables.end() && !use.use.list)
    *signature = own->signature;
  else if (!read_signature(use.function, use.use, signature))
    return false;
  if (own == differentiables.end() || list_the_same(*signature, own->signature))
    return true;
  reject_list(use, own->location);
  return false;
}

/* False after an error. */
bool add_rule(const RuleUse &use)
{
  Signature signature;
  if (!read_list(use, &signature))
    return false;
  if (by_function.emplace(use.function, rule_sets.size()).second) {
    keep_tree(signature.result_type);
    for (const Parameter &parameter : signature.parameters)
      keep_tree(parameter.type);
    rule_sets.push_back({use.function, signature});
    involved.push_back(use.function);
  }
  RuleSet &set = rule_sets[by_function[use.function]];
  if (!list_the_same(signature, set.signature)) {
    auto is_first = [&](const RuleUse &other) { return other.function == use.function; };
    reject_list(use, std::find_if(uses.begin(), uses.end(), is_first)->use.location);
    return false;
  }
  if (set.rules[use.kind] && set.rules[use.kind] != use.rule) {
    auto_diagnostic_group group;
    error_at(use.use.location, "%qD already has a rule with %qs", use.function, use.use.attribute);
    inform(DECL_SOURCE_LOCATION(set.rules[use.kind]), "that rule is %qD", set.rules[use.kind]);
    return false;
  }
  set.rules[use.kind] = use.rule;
  involved.push_back(use.rule);
  if (!TREE_PUBLIC(use.rule) && !has_definition(use.rule) && !lookup_attribute("alias", DECL_ATTRIBUTES(use.rule)))
    error_at(use.use.location, "static rule %qD has no body", use.rule);
  return true;
}

/* No event tells of a declaration in a precompiled header. */
void reject_precompiled_rules()
{
  for (cgraph_node *node = symtab->first_function(); node; node = symtab->next_function(node))
    if (lookup_attribute(ruled_mark, DECL_ATTRIBUTES(node->decl)) && !has_rule(node->decl))
      error_at(DECL_SOURCE_LOCATION(node->decl),
               "a rule of %qD is in a precompiled header; redeclare the rule after the header", node->decl);
}

} // namespace

tree handle_rule(tree *node, tree name, tree arguments, int, bool *is_dropped)
{
  if (arguments && TREE_CODE(TREE_VALUE(arguments)) == ADDR_EXPR)
    TREE_VALUE(arguments) = TREE_OPERAND(TREE_VALUE(arguments), 0);
  tree function = arguments ? TREE_VALUE(arguments) : NULL_TREE;
  if (TREE_CODE(*node) != FUNCTION_DECL)
    error_at(DECL_SOURCE_LOCATION(*node), "%qE applies only to functions", name);
  *is_dropped = TREE_CODE(*node) != FUNCTION_DECL || !check_function(*node, name, function);
  if (*is_dropped || !function)
    return NULL_TREE;
  stop_folding(function);
  if (!lookup_attribute(ruled_mark, DECL_ATTRIBUTES(function)))
    DECL_ATTRIBUTES(function) = tree_cons(get_identifier(ruled_mark), NULL_TREE, DECL_ATTRIBUTES(function));
  return NULL_TREE;
}

void finish_rules()
{
  std::set<tree> in_error;
  for (const RuleUse &use : uses)
    if (!add_rule(use))
      in_error.insert(use.function);
  for (const RuleSet &set : rule_sets)
    if (!in_error.count(set.function))
      check_signatures(set);
  if (!has_derivatives())
    resume_folding();
}

bool has_rule(tree function)
{
  return by_function.count(function);
}

const std::vector<tree> &functions_in_rules()
{
  return involved;
}

bool is_in_rules(tree function)
{
  return std::find(involved.begin(), involved.end(), function) != involved.end();
}

void attach_rules(Module *module)
{
  reject_precompiled_rules();
  resume_folding();
  for (const RuleSet &set : rule_sets) {
    Rules *rules = make_rules(module, set.signature);
    Function **places[RULE_KIND_COUNT] = {&rules->tangent, &rules->forward, &rules->pullback};
    for (unsigned kind = 0; kind < RULE_KIND_COUNT; kind++)
      *places[kind] = set.rules[kind] ? function_for(set.rules[kind]) : nullptr;
    Function *function = function_for(set.function);
    /* That attribute says more than any rule. */
    function->rules = function->has_no_derivative ? nullptr : rules;
    auto built_in = built_ins.find(set.function);
    tree twin = built_in == built_ins.end() ? NULL_TREE : builtin_decl_explicit(built_in->second);
    if (twin && !function->can_lift)
      function_for(twin)->rules = function->rules;
  }
}

void register_rules(const char *plugin_name)
{
  register_callback(plugin_name, PLUGIN_FINISH_PARSE_FUNCTION, on_finish_function, nullptr);
  register_callback(plugin_name, PLUGIN_FINISH_DECL, on_finish_declaration, nullptr);
}
