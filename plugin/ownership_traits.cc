/* Tells the ownership checker what the IR does not keep: declared types, names and `return` statements. */
#include "ownership.h"

#include "contracts.h"
#include "symbols.h"

#include "gimple-predict.h"

namespace {

/* Null if the access is not one that the user wrote. */
tree reference_of(const Instr *access)
{
  gimple *statement = statement_of(access);
  if (!statement)
    return NULL_TREE;
  tree reference = access->op == OP_STORE              ? gimple_get_lhs(statement)
                   : gimple_assign_single_p(statement) ? gimple_assign_rhs1(statement)
                                                       : NULL_TREE;
  return reference && (DECL_P(reference) || REFERENCE_CLASS_P(reference)) ? reference : NULL_TREE;
}

bool seems_a_count(tree field)
{
  std::string name = DECL_NAME(field) ? IDENTIFIER_POINTER(DECL_NAME(field)) : "";
  std::transform(name.begin(), name.end(), name.begin(), [](char letter) { return TOLOWER(letter); });
  for (const char *part : {"refs", "refc", "ref_c", "references"})
    if (name.find(part) != std::string::npos)
      return true;
  return name == "rc" || name == "ref";
}

/* `container->items[i]`, whether `items` is an array or a pointer. */
bool is_lent_item(tree reference)
{
  if (TREE_CODE(reference) != ARRAY_REF && TREE_CODE(reference) != MEM_REF)
    return false;
  tree items = TREE_OPERAND(reference, 0);
  while (TREE_CODE(items) == SSA_NAME && is_gimple_assign(SSA_NAME_DEF_STMT(items)))
    items = gimple_assign_rhs1(SSA_NAME_DEF_STMT(items));
  return TREE_CODE(items) == COMPONENT_REF && modelled_facts(TREE_TYPE(TREE_OPERAND(items, 0))).lends_items;
}

AccessTraits describe_access(const Instr *access)
{
  tree reference = reference_of(access), named = reference;
  if (!reference)
    return {};
  while (TREE_CODE(named) == ARRAY_REF)
    named = TREE_OPERAND(named, 0);
  tree field = TREE_CODE(named) == COMPONENT_REF ? TREE_OPERAND(named, 1) : VAR_P(named) ? named : NULL_TREE;
  bool is_count = access->op == OP_STORE && field && INTEGRAL_TYPE_P(TREE_TYPE(reference)) && seems_a_count(field);
  return {field, pointee_of(TREE_TYPE(reference)), is_count, is_lent_item(reference)};
}

/* Empty if some part has no name. */
std::string spell(tree node)
{
  auto join = [](const std::string &left, const char *middle, const std::string &right, const char *end) {
    return left.empty() || right.empty() ? "" : left + middle + right + end;
  };
  switch (TREE_CODE(node)) {
  case SSA_NAME:
    if (SSA_NAME_VAR(node) && !DECL_ARTIFICIAL(SSA_NAME_VAR(node)))
      return spell(SSA_NAME_VAR(node));
    return gimple_assign_single_p(SSA_NAME_DEF_STMT(node)) ? spell(gimple_assign_rhs1(SSA_NAME_DEF_STMT(node))) : "";
  case COMPONENT_REF: {
    tree whole = TREE_OPERAND(node, 0);
    bool is_indirect = TREE_CODE(whole) == MEM_REF;
    return join(spell(is_indirect ? TREE_OPERAND(whole, 0) : whole), is_indirect ? "->" : ".",
                spell(TREE_OPERAND(node, 1)), "");
  }
  case ARRAY_REF:
    return join(spell(TREE_OPERAND(node, 0)), "[", spell(TREE_OPERAND(node, 1)), "]");
  case MEM_REF:
    return integer_zerop(TREE_OPERAND(node, 1)) ? join("*", "", spell(TREE_OPERAND(node, 0)), "") : "";
  case INTEGER_CST:
    return std::to_string(TREE_INT_CST_LOW(node));
  default:
    /* Macros name their temporaries with a leading underscore. */
    return DECL_P(node) && DECL_NAME(node) && !DECL_ARTIFICIAL(node) && (!VAR_P(node) || *get_name(node) != '_')
               ? IDENTIFIER_POINTER(DECL_NAME(node))
               : "";
  }
}

const char *spell_access(Arena *arena, const Instr *access)
{
  std::string text = reference_of(access) ? spell(reference_of(access)) : "";
  return text.empty() ? nullptr : arena_printf(arena, "%s", text.c_str());
}

CallTraits describe_call(Arena *arena, const Instr *instr)
{
  gcall *call = safe_dyn_cast<gcall *>(statement_of(instr));
  const Function *callee = direct_callee(instr);
  if (!call || gimple_call_internal_p(call))
    return {};
  tree decl = gimple_call_fndecl(call), type = gimple_call_fntype(call);
  unsigned position = callee && callee->contract ? callee->contract->format_argument : 0;
  CallTraits traits = {};
  traits.pointees = declared_pointees(arena, decl, type);
  traits.result = pointee_of(TREE_TYPE(type));
  if (position && position <= gimple_call_num_args(call))
    traits.format = c_getstr(gimple_call_arg(call, position - 1));
  traits.is_printer = lookup_attribute("format", TYPE_ATTRIBUTES(decl ? TREE_TYPE(decl) : type));
  traits.is_inline = decl && DECL_DECLARED_INLINE_P(decl);
  return traits;
}

/* `return x` is an assignment to a temporary, which only the one GIMPLE_RETURN reads. */
bool is_returned(tree name)
{
  use_operand_p use;
  gimple *user = nullptr;
  for (int depth = 0; depth < 16 && name && TREE_CODE(name) == SSA_NAME && single_imm_use(name, &use, &user); depth++) {
    if (gimple_code(user) != GIMPLE_PHI)
      return gimple_code(user) == GIMPLE_RETURN;
    name = gimple_phi_result(user);
  }
  return false;
}

Location find_return(const Instr *terminator)
{
  gimple *last = statement_of(terminator);
  if (!last || !gimple_bb(last))
    return 0;
  for (gimple_stmt_iterator at = gsi_start_bb(gimple_bb(last)); !gsi_end_p(at); gsi_next(&at)) {
    gimple *statement = gsi_stmt(at);
    bool is_early =
        gimple_code(statement) == GIMPLE_PREDICT && gimple_predict_predictor(statement) == PRED_TREE_EARLY_RETURN;
    /* The `return 0` that GCC adds to `main` is at the built-in location. */
    if (LOCATION_LOCUS(gimple_location(statement)) > BUILTINS_LOCATION &&
        (is_early || gimple_code(statement) == GIMPLE_RETURN || is_returned(gimple_get_lhs(statement))))
      return outside_macros(gimple_location(statement));
  }
  return 0;
}

} // namespace

location_t outside_macros(location_t location)
{
  return LOCATION_LOCUS(linemap_resolve_location(line_table, location, LRK_MACRO_EXPANSION_POINT, nullptr));
}

const Shape *pointee_of(tree type)
{
  return POINTER_TYPE_P(type) ? shape_of(TREE_TYPE(type)) : nullptr;
}

/* `function` is null for an indirect call. */
Pointees declared_pointees(Arena *arena, tree function, tree type)
{
  auto_vec<tree> types;
  if (function)
    collect_parameter_types(function, types);
  for (tree list = TYPE_ARG_TYPES(type); !function && list && !VOID_TYPE_P(TREE_VALUE(list)); list = TREE_CHAIN(list))
    types.safe_push(TREE_VALUE(list));
  Pointees pointees = {};
  for (tree parameter : types)
    list_push(arena, pointees, pointee_of(parameter));
  return pointees;
}

void add_traits(OwnershipHost *host)
{
  host->describe_access = describe_access;
  host->describe_call = describe_call;
  host->spell_access = spell_access;
  host->find_return = find_return;
  host->has_models = has_models();
  host->describe_type = [](const Shape *shape) {
    return shape->origin ? modelled_facts(tree_of(shape->origin)) : TypeFacts{};
  };
  host->is_immortal = [](const Symbol *variable) { return is_immortal(tree_of(variable->origin)); };
}
