/* GCC drops a static function that nothing calls before any IPA pass runs, and at -O0 every inline definition too.
   A primal is often called only through its derivatives, which do not exist yet. */
#include "pin.h"

#include "declare.h"

namespace {

std::vector<tree> forced;                     /* functions that we made GCC output */
std::vector<tree> anchors;                    /* variables that hold the address of an inline definition */
std::vector<std::pair<tree, tree>> optimized; /* inline definitions, and the options that they had */

/* An inline definition is never output, so only a reference can keep it. */
void anchor(tree function)
{
  tree address = build_fold_addr_expr(function);
  tree variable = build_decl(UNKNOWN_LOCATION, VAR_DECL, create_tmp_var_name("anchor"), TREE_TYPE(address));
  TREE_STATIC(variable) = TREE_USED(variable) = DECL_ARTIFICIAL(variable) = DECL_IGNORED_P(variable) = 1;
  DECL_INITIAL(variable) = address;
  varpool_node::finalize_decl(variable);
  varpool_node::get(variable)->force_output = 1;
  anchors.push_back(keep_tree(variable));
}

void remove_anchor(tree variable)
{
  cgraph_node *node = cgraph_node::get(TREE_OPERAND(DECL_INITIAL(variable), 0));
  varpool_node::get(variable)->remove();
  node->address_taken = 0;
  ipa_ref *reference;
  for (unsigned i = 0; node->iterate_referring(i, reference); i++)
    node->address_taken |= reference->use == IPA_REF_ADDR;
}

void pin_primal(tree function)
{
  cgraph_node *node = cgraph_node::get(function);
  TREE_USED(function) = 1;
  if (DECL_EXTERNAL(function)) {
    anchor(function);
  } else if (!node->force_output) {
    node->force_output = 1;
    forced.push_back(function);
  }
}

/* GCC keeps a reachable inline definition if it is to be optimized. */
void mark_as_optimized(tree function)
{
  tree original = DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function);
  tree copy = copy_node(original ? original : optimization_default_node);
  TREE_OPTIMIZATION(copy)->x_optimize = 1;
  DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = copy;
  optimized.emplace_back(keep_tree(function), keep_tree(original));
}

} // namespace

void pin_bodies()
{
  bool has_primal = false;
  for (const Differentiable &function : differentiables)
    if (has_definition(function.primal)) {
      pin_primal(function.primal);
      has_primal = true;
    }
  for (cgraph_node *node = symtab->first_defined_function(); node; node = symtab->next_defined_function(node))
    if (has_primal && DECL_EXTERNAL(node->decl) && !node->alias && !opt_for_fn(node->decl, optimize))
      mark_as_optimized(node->decl);
}

void unpin_bodies()
{
  for (tree function : forced)
    cgraph_node::get(function)->force_output = 0;
  for (tree variable : anchors)
    remove_anchor(variable);
  for (auto [function, original] : optimized)
    DECL_FUNCTION_SPECIFIC_OPTIMIZATION(function) = original;
}
