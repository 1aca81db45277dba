/* Applies a closure plan with GCC's own cloning, so that debug information and unknown statements survive. */
#include "closures.h"

#include "gimplify-me.h"
#include "tree-cfgcleanup.h"
#include "tree-into-ssa.h"
#include "value-prof.h"

namespace {

/* A version's body, and the call that each of its edits is for. */
struct Body {
  cgraph_node *node;
  std::vector<gcall *> calls;
};

struct Editor {
  std::map<const Version *, Body> bodies;
  std::set<tree> without_trampoline;
  std::map<tree, unsigned> tags;
};

tree decl_of(const Function *function)
{
  return tree_of(function->symbol->origin);
}

std::vector<gcall *> all_calls(cgraph_node *node)
{
  std::vector<gcall *> calls;
  basic_block block;
  FOR_EACH_BB_FN(block, DECL_STRUCT_FUNCTION(node->decl))
  for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
    if (gcall *call = dyn_cast<gcall *>(gsi_stmt(at)))
      calls.push_back(call);
  return calls;
}

/* A copy of a statement keeps its number. */
Body make_body(const Version &version)
{
  Body body = {cgraph_node::get(decl_of(version.function)), std::vector<gcall *>(version.edits.count)};
  for (gcall *call : all_calls(body.node))
    gimple_set_uid(call, 0);
  for_each (edit, version.edits)
    gimple_set_uid(static_cast<gimple *>(const_cast<void *>(edit.statement)), edit_at + 1);
  if (version.is_clone)
    body.node = body.node->create_version_clone_with_body(vNULL, nullptr, nullptr, nullptr, nullptr, "closure");
  for (gcall *call : all_calls(body.node))
    if (gimple_uid(call))
      body.calls[gimple_uid(call) - 1] = call;
  return body;
}

/* Computes it just before the statement. */
tree emit_before(gimple *statement, tree expression)
{
  gimple_stmt_iterator at = gsi_for_stmt(statement);
  gimple_seq sequence = nullptr;
  tree value = force_gimple_operand(unshare_expr(expression), &sequence, true, NULL_TREE);
  annotate_all_with_location(sequence, gimple_location(statement));
  gsi_insert_seq_before(&at, sequence, GSI_SAME_STMT);
  return value;
}

tree emit_tag_in(gimple *statement, tree closure)
{
  tree type = build_aligned_type(unsigned_type_node, BITS_PER_UNIT);
  tree address = emit_before(statement, fold_convert(ptr_type_node, closure));
  return fold_build2(MEM_REF, type, address, build_int_cst(build_pointer_type(unsigned_type_node), 0));
}

/* Trampolines. */

void remove_trampoline(const Editor &editor, gcall *call, Trampoline trampoline)
{
  tree frame = fold_convert(ptr_type_node, build_fold_addr_expr(trampoline.frame));
  tree closure = fold_build_pointer_plus_hwi(frame, trampoline.offset), result = gimple_call_lhs(call);
  auto tag = editor.tags.find(trampoline.nested);
  gimple *replacement = gimple_build_nop();
  if (result)
    replacement = gimple_build_assign(result, emit_before(call, closure));
  else if (trampoline.is_filled && tag != editor.tags.end())
    replacement = gimple_build_assign(emit_tag_in(call, closure), build_int_cst(unsigned_type_node, tag->second));
  gimple_stmt_iterator at = gsi_for_stmt(call);
  unlink_stmt_vdef(call);
  if (gimple_vdef(call) && TREE_CODE(gimple_vdef(call)) == SSA_NAME)
    release_ssa_name(gimple_vdef(call));
  gsi_replace(&at, replacement, true);
}

/* Calls. */

void make_direct(const Editor &editor, gcall *call, tree pointer, DirectTarget target)
{
  tree decl = decl_of(target.function);
  if (target.is_closure) {
    tree chain = fold_build_pointer_plus_hwi(fold_convert(ptr_type_node, pointer), -trampoline_offset(decl));
    gimple_call_set_chain(call, emit_before(call, chain));
  }
  gimple_call_set_fndecl(call, target.version ? editor.bodies.at(target.version).node->decl : decl);
  update_stmt(call);
}

/* GCC's test is of the function's address. */
void test_tag_instead(gcall *direct, tree pointer, unsigned tag)
{
  gcond *test = as_a<gcond *>(gsi_stmt(gsi_last_bb(single_pred(gimple_bb(direct)))));
  for (tree operand : {gimple_cond_lhs(test), gimple_cond_rhs(test)}) {
    gimple_assign_set_rhs1(SSA_NAME_DEF_STMT(operand), null_pointer_node);
    update_stmt(SSA_NAME_DEF_STMT(operand));
  }
  tree found = emit_before(test, emit_tag_in(test, pointer));
  gimple_cond_set_condition(test, EQ_EXPR, found, build_int_cst(unsigned_type_node, tag));
  update_stmt(test);
}

void edit_call(const Editor &editor, gcall *call, const CallEdit &edit)
{
  if (!edit.targets.count) {
    gimple_stmt_iterator at = gsi_for_stmt(call);
    gcall *trap = gimple_build_call(builtin_decl_explicit(BUILT_IN_TRAP), 0);
    gimple_set_location(trap, gimple_location(call));
    gsi_insert_before(&at, trap, GSI_SAME_STMT);
    return;
  }
  tree pointer = gimple_call_fn(call);
  unsigned last = edit.targets.count - 1;
  for (unsigned i = 0; i < last; i++) {
    DirectTarget target = edit.targets.items[i];
    tree decl = decl_of(target.function);
    /* It expects a call that writes memory. */
    if (!gimple_vdef(call))
      gimple_set_vdef(call, gimple_vop(cfun));
    gcall *direct = gimple_ic(call, cgraph_node::get_create(decl), profile_probability::even());
    if (target.is_closure)
      test_tag_instead(direct, pointer, editor.tags.at(decl));
    make_direct(editor, direct, pointer, target);
  }
  make_direct(editor, call, pointer, edit.targets.items[last]);
}

/* A callee that is now known may not return, throw or touch memory. */
void repair_function()
{
  free_dominance_info(CDI_DOMINATORS);
  free_dominance_info(CDI_POST_DOMINATORS);
  mark_virtual_operands_for_renaming(cfun);
  update_ssa(TODO_update_ssa);
  execute_fixup_cfg();
  cleanup_tree_cfg(TODO_update_ssa);
  if (need_ssa_update_p(cfun))
    update_ssa(TODO_update_ssa);
  cgraph_edge::rebuild_edges();
  free_dominance_info(CDI_DOMINATORS);
}

/* Returns whether it changed. */
bool edit_body(const Editor &editor, const Version &version)
{
  const Body &body = editor.bodies.at(&version);
  bool changed = version.edits.count;
  push_cfun(DECL_STRUCT_FUNCTION(body.node->decl));
  for (gcall *call : all_calls(body.node))
    if (Trampoline trampoline = trampoline_in(call); editor.without_trampoline.count(trampoline.nested)) {
      remove_trampoline(editor, call, trampoline);
      changed = true;
    }
  for_each (edit, version.edits)
    if (body.calls[edit_at])
      edit_call(editor, body.calls[edit_at], edit);
  if (changed)
    repair_function();
  pop_cfun();
  return changed;
}

} // namespace

bool apply_closure_plan(const ClosurePlan &plan)
{
  Editor editor;
  for_each (nested, plan.without_trampoline)
    editor.without_trampoline.insert(decl_of(nested));
  for_each (nested, plan.tagged)
    editor.tags[decl_of(nested)] = nested_at;
  /* Every clone is of a body that has not been edited. */
  for_each (version, plan.versions)
    editor.bodies[version] = make_body(*version);
  bool changed = false;
  for_each (version, plan.versions)
    changed |= edit_body(editor, *version);
  return changed;
}
