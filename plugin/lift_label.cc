/* Lift computed gotos. A label's address becomes a small number, and the goto a series of tests.

   The numbers mean nothing to the user's own copy of the function, nor its addresses to ours. So a static table of
   labels gets a twin that holds numbers, and a function that lets a number outlive the call has an obstacle. */
#include "lift.h"

static const char use_switch[] = "keep labels in local variables and constant tables, or use a 'switch'";

static int64_t label_number(tree label)
{
  return LABEL_DECL_UID(label) + 1;
}

Value *Lifter::address_of_label(tree label)
{
  if (DECL_CONTEXT(label) != cfun->decl || DECL_NONLOCAL(label))
    obstruct("a nonlocal 'goto'", "return a status instead");
  Value *value = number(TY_PTR, label_number(label));
  map_add(&label_holders, value);
  return value;
}

static tree find_label(tree *node, int *, void *)
{
  return TREE_CODE(*node) == LABEL_DECL ? *node : NULL_TREE;
}

/* A copy of an initializer, with numbers for the labels that are whole elements. */
static tree number_labels(tree value)
{
  tree bare = tree_strip_nop_conversions(value);
  if (TREE_CODE(bare) == ADDR_EXPR && TREE_CODE(TREE_OPERAND(bare, 0)) == LABEL_DECL)
    return build_int_cst(TREE_TYPE(value), label_number(TREE_OPERAND(bare, 0)));
  if (TREE_CODE(value) != CONSTRUCTOR)
    return value;
  tree copy = copy_node(value);
  CONSTRUCTOR_ELTS(copy) = vec_safe_copy(CONSTRUCTOR_ELTS(value));
  for (unsigned i = 0; i < CONSTRUCTOR_NELTS(copy); i++)
    CONSTRUCTOR_ELT(copy, i)->value = number_labels(CONSTRUCTOR_ELT(copy, i)->value);
  return copy;
}

/* The address of a static variable's twin, or null if it holds no label. */
Value *Lifter::address_of_twin(tree table)
{
  if (!cfun->has_forced_label_in_static || !walk_tree(&DECL_INITIAL(table), find_label, nullptr, nullptr))
    return nullptr;
  if (module->host->follows_pointers) {
    obstruct("a table of labels", use_switch);
    return nullptr;
  }
  tree twin = build_decl(DECL_SOURCE_LOCATION(table), VAR_DECL, create_tmp_var_name("labels"), TREE_TYPE(table));
  TREE_STATIC(twin) = TREE_READONLY(twin) = DECL_ARTIFICIAL(twin) = DECL_IGNORED_P(twin) = true;
  DECL_SIZE(twin) = DECL_SIZE(table);
  DECL_SIZE_UNIT(twin) = DECL_SIZE_UNIT(table);
  DECL_INITIAL(twin) = number_labels(DECL_INITIAL(table));
  if (walk_tree(&DECL_INITIAL(twin), find_label, nullptr, nullptr) || symbol_for(table)->is_in_initializer ||
      symbol_for(table)->users.count > 1) {
    obstruct("this table of labels", use_switch);
    return nullptr;
  }
  varpool_node::add(twin);
  Value *address = symbol_for(twin)->address;
  map_add(&label_holders, address);
  return address;
}

/* Whether `target` is one of the labels that start the block. */
Value *Lifter::is_address_of(Value *target, basic_block block)
{
  Value *matches = nullptr;
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
    glabel *label = dyn_cast<glabel *>(gsi_stmt(at));
    if (!label || !FORCED_LABEL(gimple_label_label(label)))
      continue;
    Value *equal = binary(OP_EQ, target, number(TY_PTR, label_number(gimple_label_label(label))));
    matches = matches ? binary(OP_OR, matches, equal) : equal;
  }
  return matches ? matches : const_bool(module, false);
}

/* Marks what may be a label, or the address of memory that holds one. Returns whether none gets away. */
static bool follow_labels(Map *holders, const Instr *instr)
{
  auto holds = [&](unsigned index) { return map_get(holders, operand_of(instr, index)) != nullptr; };
  bool holds_any = false;
  for (unsigned i = 0; i < instr->operands.count; i++) {
    holds_any |= holds(i);
    if (instr->op == OP_JUMP && holds(i))
      map_add(holders, instr->blocks[0]->parameters.items[i]);
  }
  if (!holds_any || instr->op == OP_JUMP || has_property(instr, IS_COMPARISON))
    return true;
  if (has_property(instr, IS_PURE) || instr->op == OP_LOAD) {
    /* A number that is read from beside a label is not one. */
    if (instr->op != OP_LOAD || type_size(result_of(instr)->type) == type_size(TY_PTR))
      if (!is_float(result_of(instr)->type))
        map_add(holders, result_of(instr));
    return true;
  }
  if (!has_property(instr, IS_ACCESS) || !defined_by(root_of(operand_of(instr, 0)), OP_SLOT))
    return false;
  map_add(holders, root_of(operand_of(instr, 0)));
  return true;
}

void Lifter::check_labels()
{
  for (unsigned known = 0; known != label_holders.count;) {
    known = label_holders.count;
    for_each (block, function->blocks)
      for_each_instr (instr, block)
        if (!follow_labels(&label_holders, instr)) {
          builder.location = instr->location;
          return obstruct("the address of a label that is kept or passed on", use_switch);
        }
  }
  for_each (target, goto_targets)
    if (!map_get(&label_holders, target))
      obstruct("a computed 'goto' to a label from elsewhere", use_switch);
}
