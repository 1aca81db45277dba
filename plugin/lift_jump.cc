/* Lift `setjmp` and its kin, and nonlocal gotos, with none of GCC's abnormal edges.

   A variable that such an edge carries lives in a pinned slot instead, so it has its latest value wherever a jump
   lands. A nonlocal label is reached by an opaque test after each call, which passes/jumps/ may make a real one. */
#include "lift.h"

static const char no_jumps[] = "return a status instead, or move the region to a function that touches no active value";
static const char no_gotos[] = "return a status instead";

static bool is_dispatcher(basic_block block)
{
  gimple_stmt_iterator first = gsi_start_nondebug_after_labels_bb(block);
  return !gsi_end_p(first) && gimple_call_internal_p(gsi_stmt(first), IFN_ABNORMAL_DISPATCHER);
}

static tree first_label(basic_block block)
{
  gimple_stmt_iterator first = gsi_start_bb(block);
  glabel *label = gsi_end_p(first) ? nullptr : dyn_cast<glabel *>(gsi_stmt(first));
  return label ? gimple_label_label(label) : NULL_TREE;
}

static void pin_merged_variables(Lifter &lifter, basic_block block)
{
  for (gphi_iterator at = gsi_start_phis(block); !gsi_end_p(at); gsi_next(&at)) {
    tree name = gimple_phi_result(at.phi()), variable = SSA_NAME_VAR(name);
    if (!virtual_operand_p(name) && variable && map_add(&lifter.pinned_variables, variable))
      lifter.address_of(variable)->definition->is_pinned = true;
  }
}

void Lifter::prepare_landings()
{
  basic_block block;
  FOR_EACH_BB_FN(block, cfun)
  if (is_dispatcher(block) && !module->host->follows_pointers)
    dispatcher = block;
  if (!dispatcher)
    return;
  pin_merged_variables(*this, dispatcher);
  for (edge path : dispatcher->succs)
    pin_merged_variables(*this, path->dest);
  /* The walk may come to a landing before it has seen a way there. */
  for (edge path : dispatcher->succs)
    if (first_label(path->dest))
      block_for(path->dest);
}

tree Lifter::pinned_variable(tree name) const
{
  tree variable = TREE_CODE(name) == SSA_NAME ? SSA_NAME_VAR(name) : NULL_TREE;
  return variable && map_get(&pinned_variables, variable) ? variable : NULL_TREE;
}

Value *Lifter::choose_unseen(gimple *origin)
{
  Instr *choice = emit(OP_OPAQUE, {});
  choice->text = "an abnormal jump";
  choice->origin = origin;
  choice->is_contained = true;
  return add_result(module, choice, TY_BOOL);
}

void Lifter::lift_nonlocal_edges(gimple *call)
{
  for (edge path : dispatcher->succs) {
    tree label = first_label(path->dest);
    if (!label || !DECL_NONLOCAL(label))
      continue;
    obstruct("a nonlocal 'goto'", no_gotos, OBSTACLE_JUMP);
    Value *is_taken = choose_unseen(call);
    is_taken->definition->size = DECL_UID(label);
    leave_if(is_taken, path);
  }
}

/* GCC has split `__builtin_setjmp` in two, and will again when it is lowered. */
static void lift_builtin_setjmp(Lifter &lifter, gcall *setup)
{
  lifter.obstruct("'__builtin_setjmp'", no_jumps, OBSTACLE_JUMP);
  Value *buffer = lifter.value_of(gimple_call_arg(setup, 0));
  Instr *call = build_call(&lifter.builder, function_for(builtin_decl_explicit(BUILT_IN_SETJMP)), 1, &buffer);
  basic_block receiver = label_to_block(cfun, TREE_OPERAND(gimple_call_arg(setup, 1), 0));
  lifter.leave_if(build_convert(&lifter.builder, TY_BOOL, result_of(call)), find_edge(lifter.dispatcher, receiver));
}

static void lift_nonlocal_goto(Lifter &lifter, gcall *call)
{
  lifter.obstruct("a nonlocal 'goto'", no_gotos, OBSTACLE_JUMP);
  tree label = TREE_OPERAND(gimple_call_arg(call, 0), 0);
  Value *arguments[] = {lifter.number(TY_PTR, DECL_UID(label)), lifter.value_of(gimple_call_arg(call, 1))};
  build_call(&lifter.builder, function_for(gimple_call_fndecl(call)), countof(arguments), arguments);
}

bool Lifter::lift_jump_call(gcall *call)
{
  tree decl = gimple_call_fndecl(call);
  switch (decl && fndecl_built_in_p(decl, BUILT_IN_NORMAL) ? DECL_FUNCTION_CODE(decl) : BUILT_IN_NONE) {
  case BUILT_IN_SETJMP_SETUP:
    if (!module->host->follows_pointers)
      lift_builtin_setjmp(*this, call);
    return true;
  case BUILT_IN_SETJMP_RECEIVER:
    return true;
  case BUILT_IN_NONLOCAL_GOTO:
    lift_nonlocal_goto(*this, call);
    return true;
  default:
    break;
  }
  if (gimple_call_flags(call) & ECF_RETURNS_TWICE) {
    /* The C library's macros call `_setjmp` and `__sigsetjmp`. */
    const Function *callee = decl ? function_for(decl) : nullptr;
    const char *name = callee ? callee->symbol->name : "returns_twice";
    if (callee && callee->is_library)
      name = strcmp(name, "__sigsetjmp_cancel") == 0 ? "pthread_cleanup_push" : name + strspn(name, "_");
    obstruct(arena_printf(&module->arena, "'%s'", name), no_jumps, OBSTACLE_JUMP);
  }
  return false;
}
